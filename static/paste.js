// Pasting an article. The text stays in the tab until its desk opens, so a lost login loses nothing.

const KEY = "tanzaku:1:paste";
const LONGEST_HEADLINE = 60;
const SHORTEST_ARTICLE = 20;
const LONGEST_ENGLISH_HEADLINE = 150;
const SHORTEST_ENGLISH_ARTICLE = 60;
const ENGLISH_STOP = /[.!?]["”’')]*(\s|$)/;

/** The twin of `Language.of` in summarizer/text/language.py. */
function isEnglish(text) {
  const number = (pattern) => text.trimStart().slice(0, 2000).match(pattern)?.length ?? 0;
  return number(/[A-Za-z]/g) > 10 * number(/[\u3041-\u30fa\u3400-\u9fff\uff66-\uff9d]/g);
}

function splitEnglish(text) {
  const [first, ...lines] = text.replaceAll("\r\n", "\n").replace(/^\n+/, "").split("\n");
  const rest = lines.join("\n");
  // Wrapped text goes on in lower case, or in another full line with more below it.
  const isWrapped = /^[a-z]/.test(rest) || (first.length > 55 && /^.{50,80}\n\S/.test(rest));
  const isSentence = /[,;]$|[^A-Z][.]["”’')]*$/.test(first.trimEnd());
  const isHeadline = first.length <= LONGEST_ENGLISH_HEADLINE && !isSentence && !isWrapped;
  return isHeadline && ENGLISH_STOP.test(rest)
    ? { title: first, body: rest.replace(/^\n+/, "") }
    : { title: "", body: text };
}

/** A short first line that is no sentence is the headline. */
export function splitArticle(text) {
  const [first, ...lines] = text.replaceAll("\r\n", "\n").replace(/^\n+/, "").split("\n");
  const rest = lines.join("\n");
  // Wire text and mail break their lines at a fixed width, in the middle of sentences.
  const isWrapped = Math.abs(first.length - lines[0]?.length) <= 2 && !lines[0].endsWith("。");
  const isHeadline = first.length <= LONGEST_HEADLINE && !/。|、$/.test(first) && !isWrapped;
  return isHeadline && rest.includes("。")
    ? { title: first, body: rest.replace(/^\n+/, "") }
    : { title: "", body: text };
}

function remember(kept) {
  try {
    if (kept) sessionStorage.setItem(KEY, JSON.stringify(kept));
    else sessionStorage.removeItem(KEY);
  } catch {
    // Storage is full or switched off. Pasting still works.
  }
}

function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export function watchPastes() {
  if (document.querySelector("article")) remember(null);
  const form = document.querySelector("[data-paste]");
  if (!form) return;
  const { title, body } = form.elements;
  const editor = form.dataset.paste;
  const keep = () => remember({ editor, title: title.value, body: body.value });
  const fill = (article) => ([title.value, body.value] = [article.title, article.body]);
  const isAtOnce = "atOnce" in form.dataset;
  const readsAsEnglish = (text) => "takesEnglish" in form.dataset && isEnglish(text);
  const split = (text) => (readsAsEnglish(text) ? splitEnglish(text) : splitArticle(text));
  const isArticle = (text) =>
    readsAsEnglish(text)
      ? text.length >= SHORTEST_ENGLISH_ARTICLE && ENGLISH_STOP.test(text)
      : text.length >= SHORTEST_ARTICLE && text.includes("。");
  const markLanguage = () => {
    title.lang = body.lang = readsAsEnglish(title.value + body.value) ? "en" : "ja";
  };

  if (!isAtOnce && !body.value && recall()?.editor === editor) fill(recall());
  markLanguage();
  form.addEventListener("input", markLanguage);
  form.addEventListener("submit", keep);
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (isAtOnce && !event.target.matches?.("input") && text.trim()) {
      fill(split(text));
      keep();
      // What does not look like an article may be a slip of the finger, so it is shown first.
      if (isArticle(text)) form.requestSubmit();
      else location.assign(form.action);
    } else if (!isAtOnce && !title.value && !body.value && text.trim().includes("\n")) {
      event.preventDefault();
      fill(split(text));
      markLanguage();
    }
  });
}
