from mlstudio.core.files.scenes import open_scene


def test_from_the_example_through_an_endless_loop_and_back(studio, qtbot, choose, finish, tmp_path):
    window, path = studio.window, tmp_path / "mine.py"

    def rewrite(text):
        """As many editors save: a new file takes the old one's place."""
        before = studio.scene.spec
        (draft := tmp_path / "draft").write_text(text, encoding="utf-8")
        draft.replace(path)
        qtbot.waitUntil(lambda: studio.scene.spec != before)

    choose(path)
    window.documents.own_model.save_example()
    assert studio.scene.spec.id == "svm"
    window.banner.buttons[0].click()
    assert studio.result.metrics.error < 0.3
    steps = len(window.session.history.past)

    rewrite("def fit(X, y):\n    return 1 / 0\ndef predict(model, X): pass\n")
    assert studio.result is None
    assert "line 2" in window.workspace.canvas.loader.frame.refusal.text
    assert len(window.session.history.past) == steps

    rewrite("while True: pass\n")
    qtbot.waitUntil(lambda: window.workspace.canvas.loader.overdue)
    studio.move_point(0, (1, 2))
    choose(tmp_path / "work.mlstudio")
    window.documents.save()
    finish(studio)
    assert open_scene(tmp_path / "work.mlstudio").data.columns[0].values[0] == 1
    assert "mine.py" not in (tmp_path / "work.mlstudio").read_text(encoding="utf-8")
    assert "no code" in window.banner.text.text()

    rewrite("def fit(X, y): pass\ndef predict(model, X): return [1] * len(X)\n")
    assert studio.result.metrics.recall == 1
