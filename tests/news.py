"""As many made-up stories as a test needs, each with its two summaries."""

_THINGS = ("財布", "自転車", "現金", "時計", "宝石", "絵画", "バイク")
_PLACES = ("汐見", "北瀬", "青葉")


def story(number, old="", new=""):
    thing, place, age = _THINGS[number % 7], _PLACES[number % 3], 20 + number
    lead = f"{place}署は、{thing}を盗んだ疑いで{age}歳の男を逮捕した。"
    summaries = {"17": f"{thing}を盗んだ疑いで男を逮捕", "54": lead}
    return {
        "id": f"story-{number}",
        "title": summaries["17"],
        "body": lead,
        "summaries": {k: text.replace(old, new) if old else text for k, text in summaries.items()},
    }
