"""The loop makes no call on a remote file system, so one that hangs holds up no other document."""

import time

import pytest
from conftest import Buffer, near, other_documents_go_on, until
from link import notification, request


@pytest.mark.parametrize("is_home_remote", [False, True])
def test_a_day_of_work_makes_no_call_on_the_loop(site, is_home_remote):
    site.mount()
    (site.source / "home").mkdir()
    site.serve(home=site.remote / "home" if is_home_remote else None)
    project = site.remote / "project"
    project.mkdir()
    file = project / "a.txt"
    file.write_text("one\n\ntwo\n")
    for words in ["init", "-q"], ["add", "a.txt"], ["commit", "-qm", "Start"]:
        site.run("git", *words, cwd=project)
    (site.local / "link.txt").symlink_to(file)
    editor, agent = Buffer(site.connect(), file), site.connect()
    linked = Buffer(site.connect(), site.local / "link.txt")

    editor.type("typed ")
    assert linked.text() == "typed one\n\ntwo\n"
    (site.source / "project/a.txt").write_text("one\n\ntwo\nfrom the server\n")
    editor.until("typed one\n\ntwo\nfrom the server\n")
    editor.call("save")

    agent.call("caret/beginTurn", uri=project.as_uri(), session="s", source="agent")
    for path in file, project / "closed.txt":
        agent.call("caret/willRead", uri=path.as_uri(), session="s")
        agent.call("caret/didRead", uri=path.as_uri(), session="s")
        agent.call("caret/willRun", uri=project.as_uri(), session="s", source="agent", files=[path.as_uri()])
        agent.call("caret/willWrite", uri=path.as_uri(), session="s", text="typed one\n\n2\n")
        path.write_text("typed one\n\n2\n")
        agent.call("caret/didWrite", uri=path.as_uri(), session="s")
        agent.call("caret/didRun", uri=project.as_uri(), session="s")
    turn = agent.call("caret/endTurn", uri=project.as_uri(), session="s")["turn"]
    assert editor.text() == "typed one\n\n2\n"
    assert agent.call("caret/allHunks")["documents"] and agent.call("caret/editors")["files"]
    agent.call("caret/undoTurn", uri=project.as_uri(), turn=turn)
    editor.until("typed one\n\ntwo\nfrom the server\n")
    agent.call("caret/write", uri=editor.uri, baseText=editor.text(), text="one\n\nthree\n")

    editor.type("own ")
    editor.call("refresh", guard=True)
    file.write_text(editor.text())
    editor.link.send(notification("textDocument/didSave", textDocument={"uri": editor.uri}))
    editor.type("unsaved ")
    site.run("git", "checkout", "a.txt", cwd=project)
    until(lambda: editor.text().endswith("two\n"), "git's text")
    assert "unsaved" in editor.text()
    assert editor.call("history")["entries"]
    for buffer in editor, linked:
        buffer.close()
    assert "file://" not in site.run("caretd", "status", "--json")
    assert len(site.calls()) > 100 and site.calls_of_the_loop() == []


def test_secrets_stay_out_of_the_journal(site):
    site.mount()
    (site.source / "home").mkdir()
    site.serve(home=site.remote / "home")
    link = site.connect()
    for name in "plain", "private", "opted out":
        (site.source / name).write_text("text\n")
    (site.source / "private").chmod(0o600)
    link.call("caret/open", uri=(site.remote / "opted out").as_uri(), journal=False)
    recorded = {}
    for name in "plain", "private", "opted out":
        buffer = Buffer(site.connect(), site.remote / name)
        buffer.type("typed")
        recorded[name] = bool(buffer.call("history")["entries"])
    assert recorded == {"plain": True, "private": False, "opted out": False}
    assert site.calls_of_the_loop() == []


@pytest.mark.parametrize("way", ["typed", "written", "renamed", "closed"])
def test_a_file_that_turns_private_adds_nothing_to_the_journal(site, way):
    site.mount()
    site.serve()
    path, draft = site.remote / "notes", site.remote / "draft"
    path.write_text("public\n")
    buffer = Buffer(site.connect(), path)
    if way == "renamed":
        draft.touch(0o600)
        draft.write_text("hidden public\n")
        draft.rename(path)
    else:
        path.chmod(0o600)
        buffer.type("hidden ") if way != "written" else path.write_text("hidden public\n")
    buffer.until("hidden public\n")
    if way == "closed":
        buffer.close()
    entries = buffer.call("history")["entries"]
    assert [buffer.call("entryText", id=entry["id"])["text"] for entry in entries] == ["public\n"]


def test_a_save_waits_for_a_writer_on_the_server(site):
    site.mount()
    site.serve()
    (site.source / "notes").write_text("one\n\ntwo\n")
    buffer = Buffer(site.connect(), site.remote / "notes")
    buffer.type("typed ")
    with (site.source / "notes").open("wb", buffering=0) as writer:
        writer.write(b"one\n\n")
        buffer.link.send(request("caret/save", uri=buffer.uri))
        until(lambda: "two" not in site.run("caretd", "text", site.remote / "notes"), "the first half")
        writer.write(b"2\n")
    assert b'"result"' in buffer.link.answer()
    assert (site.source / "notes").read_text() == "typed one\n\n2\n"


def test_a_save_waits_for_a_writer_that_pauses(site):
    site.mount()
    site.serve()
    path = site.remote / "notes"
    path.write_text("one\n\ntwo\n\nthree\n")
    buffer = Buffer(site.connect(), path)
    buffer.type("typed ")
    with path.open("wb", buffering=0) as writer:
        writer.write(b"one\n\ntw")
        buffer.link.send(request("caret/save", uri=buffer.uri))
        time.sleep(2.5)  # Longer than a writer may be quiet, except during a save.
        writer.write(b"o\n\n3\n")
    assert b'"result"' in buffer.link.answer()
    assert path.read_text() == "typed one\n\ntwo\n\n3\n"


def test_a_daemon_stops_and_another_starts_beside_a_hung_mount(site):
    site.mount()
    site.serve()
    link = site.connect()
    (site.source / "far.txt").write_text("far\n")
    for buffer in Buffer(link, site.remote / "far.txt"), near(site, link):
        buffer.type("unsaved ")
    before = len(site.calls())
    with site.hanging():
        until(lambda: site.calls()[before:], "a call that hangs")
        site.run("caretd", "stop")
        site.serve()
        assert "near.txt" in site.run("caretd", "recover")
        assert site.connect().call("caret/status")


def test_a_hung_mount_holds_up_no_other_document(site):
    site.mount()
    site.serve()
    link = site.connect()
    (site.source / "far.txt").write_text("far\n")
    far, buffer = Buffer(link, site.remote / "far.txt"), near(site, link)
    far.call("save")
    with site.hanging():
        far.type("kept ")
        for ask in (lambda: far.call("save"), lambda: Buffer(link, site.remote / "other.txt")):
            with pytest.raises(RuntimeError, match="does not answer"):
                ask()
        other_documents_go_on(site, buffer)
        assert buffer.call("history")["entries"]
        assert len(link.call("caret/editors")["files"]) == 2
        (site.source / "far.txt").write_text("far\naway\n")
    far.until("kept far\naway\n")
    far.call("save")
    assert (site.source / "far.txt").read_text() == "kept far\naway\n"


def test_reads_that_hang_hold_up_no_other_merge(site):
    site.mount()
    site.serve()
    link = site.connect()
    names = [f"{number}.txt" for number in range(4)]
    for name in names:
        (site.source / name).write_text("old\n")
    far, buffer = [Buffer(link, site.remote / name) for name in names], near(site, link)
    before = len(site.calls())
    with site.hanging("read"):
        for name in names:
            (site.source / name).write_text("changed\n")
        until(lambda: sum(call[1] == "read" for call in site.calls()[before:]) >= 3, "the reads")
        other_documents_go_on(site, buffer)
    for each in far:
        each.until("changed\n")


def test_closing_does_not_wait_for_a_save(site):
    site.mount()
    site.serve()
    link, saver = site.connect(), site.connect()
    (site.source / "far.txt").write_text("far\n")
    far, buffer = Buffer(link, site.remote / "far.txt"), near(site, link)
    far.type("saved ")
    with site.hanging("fsync"):
        saver.send(request("caret/save", uri=far.uri))
        until(lambda: any(call[1] == "fsync" for call in site.calls()), "the save")
        far.close()
        other_documents_go_on(site, buffer)
    assert b'"result"' in saver.answer()
    assert (site.source / "far.txt").read_text() == "saved far\n"
    until(lambda: "far.txt" not in site.run("caretd", "status", "--json"), "the document to close")
    assert Buffer(link, site.remote / "far.txt").call("recoverable")["texts"] == []


def test_a_hung_home_holds_up_no_open_document(site):
    site.mount()
    site.serve(home=site.remote)
    buffer = near(site, site.connect())
    with site.hanging():
        other_documents_go_on(site, buffer)
