import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.studies.results.analysis import Analysis, analyse, assumptions, conclusion, to_json
from editorapp.studies.results.timings_csv import read_timings
from summarizer.errors import InputError


class Command(BaseCommand):
    help = (
        "Compare edit times between conditions. FILE is CSV with the columns editor, article, "
        "condition and edit_seconds; slot, order, excluded and ratings are used if present."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--baseline", required=True, metavar="CONDITION", help="what the others are divided by"
        )
        parser.add_argument("--json", action="store_true", dest="as_json", help="print JSON")

    def handle(self, *args: Any, file: Path, baseline: str, as_json: bool, **options: Any) -> None:
        try:
            edits, left_out = read_timings(file)
        except InputError as error:
            raise CommandError(str(error)) from error
        for reason, number in left_out.items():
            self.stderr.write(f"Rows left out ({reason}): {number}")
        conditions = sorted({edit.condition for edit in edits})
        if len(conditions) < 2:
            raise CommandError(f"{file}: Too little data: two conditions with times are needed.")
        if baseline not in conditions:
            raise CommandError(
                f'{file}: there is no condition "{baseline}". It has {", ".join(conditions[:20])}.'
            )
        others = [condition for condition in conditions if condition != baseline]
        analyses = analyse(edits, [baseline, *others], sorted({edit.slot for edit in edits}))
        comparisons = [comparison for analysis in analyses for comparison in analysis.comparisons]
        if not any(comparison.ratio for comparison in comparisons):
            raise CommandError(f"{file}: {conclusion(comparisons[0], baseline)}")
        if as_json:
            self.stdout.write(json.dumps(to_json(analyses), ensure_ascii=False, indent=2))
        else:
            self.stdout.write(
                "\n\n".join("\n".join(_report_lines(analysis)) for analysis in analyses)
            )


def _report_lines(analysis: Analysis) -> Iterator[str]:
    if analysis.slot:
        yield f"Slot {analysis.slot}"
    yield "Edits     Mean   Median  Condition (times in seconds)"
    for row in analysis.descriptives:
        yield f"{row.edits:5} {row.mean:8.1f} {row.median:8.1f}  {row.condition}"
    for comparison in analysis.comparisons:
        yield f"\n{comparison.condition} ÷ {analysis.baseline}"
        if ratio := comparison.ratio:
            yield "  Time ratio {:.3f} (95% interval {:.3f} to {:.3f})".format(*ratio)
            yield f"  Effects fitted: {', '.join(comparison.effects) or 'none'}"
        yield f"  {conclusion(comparison, analysis.baseline)}"
        yield from (f"  {assumption}" for assumption in assumptions(comparison))
        for name, difference in comparison.differences.items():
            yield "  Difference in {}: {:+.2f} ({:+.2f} to {:+.2f})".format(name, *difference)
