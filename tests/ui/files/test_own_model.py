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


def test_a_pane_that_is_caught_in_an_endless_loop_gives_way_to_the_canvas(
    studio, qtbot, choose, tmp_path
):
    window, path, looping = studio.window, tmp_path / "mine.py", tmp_path / "looping"
    choose(path)
    window.documents.own_model.save_example()
    window.banner.buttons[0].click()
    studio.wait(everything=True)
    working = path.read_text(encoding="utf-8")

    # The pane's job reaches the canvas's process first, as it does now and then by chance.
    window.session.runner("live 0").submit = lambda request: None
    before = studio.scene.spec
    path.write_text(f"open({str(looping)!r}, 'w').close()\nwhile True: pass\n", encoding="utf-8")
    qtbot.waitUntil(lambda: studio.scene.spec != before)
    window.workspace.panes.widget("results").details.submit("live details")
    qtbot.waitUntil(looping.exists, timeout=60_000)
    del window.session.runner("live 0").submit

    before = studio.scene.spec
    path.write_text(working, encoding="utf-8")
    qtbot.waitUntil(lambda: studio.scene.spec != before)
    studio.wait(timeout=30)
    assert studio.result.metrics.error < 0.3
