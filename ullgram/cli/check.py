from collections import Counter

import click

SHOWN_OF_A_KIND = 10


@click.command()
@click.argument("dictionary", metavar="DICT")
@click.option("--all", "show_all", is_flag=True, help="Show more than 10 findings of a kind.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(dictionary: str, show_all: bool, strict: bool) -> None:
    """Find the faults in a dictionary or a .ulg grammar.

    DICT is a folder, a .dict, .db or .ulg file, a shipped grammar or a Link Grammar language.
    The exit status is 1 if there are errors.
    """
    from ullgram.compiler import check_dictionary

    findings = check_dictionary(dictionary)
    kinds = Counter[tuple[str, str]]()
    for finding in findings:
        kinds[finding.severity, finding.kind] += 1
        if show_all or kinds[finding.severity, finding.kind] <= SHOWN_OF_A_KIND:
            click.echo(finding)
    for (_, kind), count in kinds.items():
        if count > SHOWN_OF_A_KIND and not show_all:
            click.echo(f"... and {count - SHOWN_OF_A_KIND:,} more [{kind}]; --all shows them")
    errors = sum(finding.severity == "error" for finding in findings)
    click.echo(f"{dictionary}: errors {errors:,}, warnings {len(findings) - errors:,}")
    if errors or (strict and findings):
        raise SystemExit(1)
