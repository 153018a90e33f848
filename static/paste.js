// Pasting an article. The text stays in the tab until its desk opens, so a lost login loses nothing.

const STORAGE_KEY = "tanzaku:1:paste";
const MAX_HEADLINE_LENGTH = 60;
const MIN_ARTICLE_LENGTH = 20;
const MAX_ENGLISH_HEADLINE_LENGTH = 150;
const MIN_ENGLISH_ARTICLE_LENGTH = 60;
const ENGLISH_STOP = /[.!?]["”’')]*(\s|$)/;
const EMBARGO_LINE = /^\s*[【［[＜〈《][^】］\]＞〉》\n]*解禁[^】］\]＞〉》\n]*[】］\]＞〉》]\s*\n/;

/** Detects English, as `Language.of` in summarizer/text/language.py does. */
function isEnglish(text) {
  const countMatches = (pattern) => text.trimStart().slice(0, 2000).match(pattern)?.length ?? 0;
  return (
    countMatches(/[A-Za-z]/g) > 10 * countMatches(/[\u3041-\u30fa\u3400-\u9fff\uff66-\uff9d]/g)
  );
}

function splitEnglish(text) {
  const [first, ...lines] = text.replaceAll("\r\n", "\n").replace(/^\n+/, "").split("\n");
  const rest = lines.join("\n");
  // Wrapped text goes on in lower case, or in another full line with more below it.
  const isWrapped = /^[a-z]/.test(rest) || (first.length > 55 && /^.{50,80}\n\S/.test(rest));
  const isSentence = /[,;]$|[^A-Z][.]["”’')]*$/.test(first.trimEnd());
  const isHeadline = first.length <= MAX_ENGLISH_HEADLINE_LENGTH && !isSentence && !isWrapped;
  return isHeadline && ENGLISH_STOP.test(rest)
    ? { title: first, body: rest.replace(/^\n+/, "") }
    : { title: "", body: text };
}

/** Splits a text into title and body. A short first line that is not a sentence is the title. */
function splitJapanese(text) {
  const [embargo] = text.match(EMBARGO_LINE) ?? [];
  if (embargo) {
    const { title, body } = splitJapanese(text.slice(embargo.length));
    return { title, body: `${embargo.trim()}\n${body}` };
  }
  const [first, ...lines] = text.replaceAll("\r\n", "\n").replace(/^\n+/, "").split("\n");
  const rest = lines.join("\n");
  // Wire text and mail break their lines at a fixed width, in the middle of sentences.
  const isWrapped = Math.abs(first.length - lines[0]?.length) <= 2 && !lines[0].endsWith("。");
  const isHeadline = first.length <= MAX_HEADLINE_LENGTH && !/。|、$/.test(first) && !isWrapped;
  return isHeadline && rest.includes("。")
    ? { title: first, body: rest.replace(/^\n+/, "") }
    : { title: "", body: text };
}

function saveBackup(backup) {
  try {
    if (backup) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(backup));
    else sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Storage is full or switched off. Pasting still works.
  }
}

function loadBackup() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

export function watchPastes() {
  if (document.querySelector("article")) saveBackup(null);
  const form = document.querySelector("[data-paste]");
  if (!form) return;
  const { title, body } = form.elements;
  const options = ["embargo", "url", "section"].flatMap((name) => form.elements[name] ?? []);
  const editor = form.dataset.paste;
  const backUp = () =>
    saveBackup({
      editor,
      ...Object.fromEntries([title, body, ...options].map(({ name, value }) => [name, value])),
    });
  const fill = (article) => {
    title.value = article.title || (submitsOnPaste ? "" : title.defaultValue);
    body.value = article.body;
    for (const field of options) field.value = article[field.name] || field.value;
  };
  const submitsOnPaste = "atOnce" in form.dataset;
  // The form for a newer text opens with the old headline, which a pasted one replaces.
  const isUntouched = () => !body.value && ["", title.defaultValue].includes(title.value);
  const readsAsEnglish = (text) => "takesEnglish" in form.dataset && isEnglish(text);
  const split = (text) => (readsAsEnglish(text) ? splitEnglish(text) : splitJapanese(text));
  const isArticle = (text) =>
    readsAsEnglish(text)
      ? text.length >= MIN_ENGLISH_ARTICLE_LENGTH && ENGLISH_STOP.test(text)
      : text.length >= MIN_ARTICLE_LENGTH && text.includes("。");
  const markLanguage = () => {
    title.lang = body.lang = readsAsEnglish(title.value + body.value) ? "en" : "ja";
  };

  if (!submitsOnPaste && !body.value && loadBackup()?.editor === editor) fill(loadBackup());
  markLanguage();
  form.addEventListener("input", markLanguage);
  form.addEventListener("submit", backUp);
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (submitsOnPaste && !event.target.matches?.("input") && text.trim()) {
      fill(split(text));
      backUp();
      // What does not look like an article may be a slip of the finger, so it is shown first.
      if (isArticle(text)) form.requestSubmit();
      else location.assign(form.action);
    } else if (!submitsOnPaste && isUntouched() && text.trim().includes("\n")) {
      event.preventDefault();
      fill(split(text));
      markLanguage();
    }
  });
}
