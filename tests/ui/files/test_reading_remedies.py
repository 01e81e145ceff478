def test_a_notes_button_reads_the_column_again_as_another_kind(studio, tmp_path):
    (path := tmp_path / "t.csv").write_text("when,y\n45296,1.5\n45300,2.5\n")
    studio.window.documents.opener.read_table(path)
    (hint,) = studio.scene.data.notes
    studio.window.session.change(hint.remedies[0].changes)
    when = studio.scene.data.column("when")
    assert when.text(when.values[0]) == "2024-01-05"
