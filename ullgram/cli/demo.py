import click

from ullgram.cli._scoring import diagram_width

EXAMPLE = "The old farmer gave his daughter a basket of apples."


@click.command("demo")
def command() -> None:
    """Learn a small grammar, parse with it, and score it."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from ullgram.calibrate import format_comparison
    from ullgram.calibrate.demo import KNOWN_GRAMMAR, run_demo
    from ullgram.files import GRAMMARS
    from ullgram.linkparser import format_result, parse_sentences

    click.echo(f"Learning from raw sentences of {KNOWN_GRAMMAR.name} (a first run also compiles)")
    with TemporaryDirectory() as folder:
        demo = run_demo(Path(folder))
    click.echo(f"Learned from {demo.learned.sentences:,} sentences. On some it has not seen:\n")
    for probe in demo.probes:
        click.echo(f"  {'accepts' if probe.accepted else 'refuses'}  {probe.text}")
    click.echo(f"\nAll its sentences against those of {KNOWN_GRAMMAR.name}:\n")
    click.echo(format_comparison(demo.comparison, examples=1))
    click.echo("\nThe shipped grammar was learned from raw books:\n")
    click.echo(f'    ullgram parse english "{EXAMPLE}"\n')
    [parsed] = parse_sentences(GRAMMARS / "english.ulg", [EXAMPLE])
    click.echo(format_result(parsed, width=diagram_width()), nl=False)
