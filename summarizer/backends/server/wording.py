"""What the server's model is told besides the admin's prompt, in each language."""

from typing import NamedTuple

from summarizer.text.counting import Rule
from summarizer.text.form import Form
from summarizer.text.language import Language


class Wording(NamedTuple):
    """Templates for `str.format`."""

    forms: dict[Form, str]
    rules: dict[Rule, str]
    house_words: str
    prefix: str
    keep: str
    least: str
    shorten: str
    too_long: str
    too_short: str
    unknown_numbers: str
    unsound: str
    unfinished: str


WORDING = {
    Language.JAPANESE: Wording(
        forms={Form.HEADLINE: "見出し", Form.SENTENCES: "要約文（「。」で終わる文）"},
        rules={
            Rule.CHARACTERS: "句読点や空白も1文字と数えます。",
            Rule.WIDTH: "全角は1文字、半角は0.5文字と数えます。",
            Rule.VERTICAL: "句読点や空白も1文字と数え、半角2桁の数字は合わせて1文字と数えます。",
        },
        house_words="次の語は、矢印の右の表記で書いてください: {}",
        prefix="必ず「{}」で書き始め、その部分も含めて答えてください。",
        keep="「{}」を必ず入れてください。",
        least="{:g}文字以上にしてください。",
        shorten="新しく書かずに、<draft>の文から語を削って短くしてください。語を足さないでください。",
        too_long="{length:g}文字あり、{over:g}文字超えています。{limit}文字以内に縮めてください。",
        too_short="{length:g}文字しかありません。{least:g}〜{limit}文字にしてください。",
        unknown_numbers="{}は記事にない数字です。数字は記事のとおりに書いてください。",
        unsound="記事の言葉を使い、名前を略さず、完結した{}だけを答えてください。",
        unfinished="長く考えず、{limit}文字以内の{form}だけを答えてください。",
    ),
    Language.ENGLISH: Wording(
        forms={Form.HEADLINE: "a headline", Form.SENTENCES: "a summary in full sentences"},
        rules={
            Rule.CHARACTERS: "Spaces and punctuation count.",
            Rule.WIDTH: "Each Latin letter, digit, space or mark counts as half a character.",
            Rule.VERTICAL: "Spaces and punctuation count, and a two-digit number counts as one.",
        },
        house_words="Write each of these words as shown after its arrow: {}",
        prefix='Begin with exactly "{}", and include that in your answer.',
        keep='Include "{}".',
        least="Write at least {:g} characters.",
        shorten="Do not write anew: leave words out of the text in <draft>, and add none.",
        too_long="That has {length:g} characters, {over:g} too many. Write {limit} or fewer.",
        too_short="That has only {length:g} characters. Write {least:g} to {limit}.",
        unknown_numbers="The article does not have {}. Write numbers exactly as it does.",
        unsound="Answer only with {}, complete, in the article's words and with whole names.",
        unfinished="Be brief. Write only {form} of at most {limit} characters for the article.",
    ),
}
