import bz2

import pytest

GRAMMAR = "ulg 1\nclass w\n words a b\n rule L+\n  L-\n"


def test_output_is_the_same_for_any_number_of_workers(tmp_path, ullgram):
    (tmp_path / "g.ulg").write_text(GRAMMAR)
    (tmp_path / "in.txt").write_text("a b\nb a a\nb\n" * 600)
    written = []
    for workers in (1, 3):
        output = tmp_path / f"{workers}.conllu.bz2"
        arguments = "-i", tmp_path / "in.txt", "-o", output, "--workers", workers
        told = ullgram("parse", tmp_path / "g.ulg", *arguments).stderr
        written.append((bz2.decompress(output.read_bytes()), told))
    assert written[0] == written[1]
    assert b"# sent_id = 1800\n# text = b\n" in written[0][0]
    assert written[0][1].startswith("1800 sentences: ")


@pytest.mark.parametrize("name", ["notes.txt", "notes"])
def test_a_files_name_is_not_parsed(tmp_path, ullgram, name):
    (tmp_path / name).write_text("a b\n")
    assert f"-i {name}" in ullgram("parse", "english", name, status=2, cwd=tmp_path).stderr
