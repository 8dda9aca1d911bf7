import re

import pytest
import redis

from harness.servers import Redis, free_port
from mkq.hosting.doctor import Doctor, Verdict
from mkq.hosting.tasks import pulse_worker
from tests.factories import make_staff


def verdicts(output):
    return {part: verdict for verdict, part in re.findall(r"^(\w+) +(\S+)", output, re.MULTILINE)}


def examine(part):
    return Doctor(patience=0).examine(part)


def test_from_another_process_a_running_sites_worker_beat_mail_and_model_are_found_well(site):
    parts = ["database", "broker", "persistence", "beat", "worker", "photo-worker", "mail", "face-model"]
    assert verdicts(site.run("doctor", "--wait", "60", *parts)) == dict.fromkeys(parts, "ok")


def test_a_heartbeat_from_before_the_doctor_came_does_not_count(db, settings):
    settings.EMBEDDED = True
    pulse_worker()
    finding = examine("worker")
    assert (finding.verdict, "mkq serve" in finding.remedy) == (Verdict.FAILED, True)


def test_each_broken_part_is_named_with_its_remedy(mkq, tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    nobody = f"127.0.0.1:{free_port()}"
    result = mkq(
        "doctor",
        DATABASE_URL=f"postgres://mkq@{nobody}/mkq",
        REDIS_URL=f"redis://{nobody}",
        EMAIL_URL=f"smtp://{nobody}",
        SECRET_KEY="short",
        PYTHONPATH=str(tmp_path),
    )
    found = verdicts(result.stdout)
    assert result.returncode == 1
    assert {part for part in found if found[part] == "FAILED"} == {"database", "broker", "mail", "face-model"}
    assert (found["settings"], found["worker"]) == ("warning", "unknown")
    assert all(hint in result.stdout for hint in ["DATABASE_URL", "REDIS_URL", "EMAIL_URL", "libgl1"])


@pytest.mark.parametrize("persisting", [("save", "3600 1"), ("appendonly", "yes")])
def test_a_redis_that_would_write_photos_to_disk_fails(tmp_path, settings, persisting):
    server = Redis(tmp_path)
    settings.EMBEDDED, settings.REDIS_URL = False, server.url
    server.start()
    try:
        assert examine("persistence").verdict == Verdict.OK
        redis.Redis.from_url(server.url).config_set(*persisting)
        assert examine("persistence").verdict == Verdict.FAILED
    finally:
        server.kill()


def test_a_changed_address_key_is_noticed(member, settings):
    assert examine("keys").verdict == Verdict.OK
    settings.ADDRESS_KEY = "another"
    assert examine("keys").verdict == Verdict.FAILED


def test_only_staff_are_told_that_no_mail_leaves_and_only_while_it_is_so(db, pages, client, settings):
    staff = pages(make_staff("Moderator"))
    assert "No mail leaves" not in staff.get("/admin/").text
    settings.MAIL_TRANSPORT = "notifications.printed.PrintedMail"
    assert "No mail leaves" in staff.get("/admin/").text
    assert "No mail leaves" not in client.get("/admin/", follow=True).text
