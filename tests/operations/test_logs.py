import io
import json
import logging

import pytest

from editorapp.operations.logs import SafeFormatter, SafeOutput


@pytest.fixture
def logged(caplog):
    """As the settings have the console write it."""
    formatters = [handler.formatter for handler in logging.root.handlers]
    [formatter] = [each for each in formatters if isinstance(each, SafeFormatter)]
    return lambda: [formatter.format(record) for record in caplog.records]


def test_an_article_can_neither_forge_a_log_entry_nor_steer_the_terminal(logged):
    text = "地震\r\n2026-01-01 ERROR forged\x1b[2J\x9b\u2028\u202e"
    logging.warning("Cannot read %s", text)
    logging.error("Drafting failed", exc_info=ValueError(text))
    plain, with_traceback = logged()
    assert plain.endswith(r"Cannot read 地震\r\n2026-01-01 ERROR forged\u001b[2J\u009b\u2028\u202e")
    assert with_traceback.splitlines()[1:] == [
        r"    ValueError: 地震\r",
        r"    2026-01-01 ERROR forged\u001b[2J\u009b\u2028\u202e",
    ]


def test_a_token_in_an_address_stays_out_of_the_log(logged):
    logging.error("At /feeds/17.json?token=hunter2&page=2", exc_info=OSError("?a=1&token=hunter2"))
    [entry] = logged()
    assert "hunter2" not in entry
    assert "?token=[hidden]&page=2" in entry


def test_a_file_cannot_steer_the_terminal_through_a_commands_error(installation, tmp_path):
    path = tmp_path / "edits.csv"
    rows = "editor,article,condition,edit_seconds\na,1,\x1b[2J,5\na,2,short,5\n"
    path.write_text(rows)
    result = installation.manage("analyze_timings", path, "--baseline", "long")
    assert r"It has \u001b[2J, short." in result.stderr


def test_json_that_a_command_prints_keeps_its_meaning():
    row, output = {"body": "地震\r\n\t\x1b\x7f\x9b\u2028\u202e\\"}, io.StringIO()
    SafeOutput(output).write(json.dumps(row, ensure_ascii=False, indent=2))
    assert json.loads(output.getvalue()) == row
    assert output.getvalue().replace("\n", "").isprintable()
