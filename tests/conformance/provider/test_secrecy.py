"""No log, event, status or annotation holds a credential or a job's arguments, even when AWS quotes them."""

import json

from harness import emr
from harness.manifests import merged
from harness.provider_emr import GROUP

# Everything that must not be shown has this in it.
MARK = "xyzzy"
KEYS = {"aws_secret_access_key": f"key{MARK}/1", "aws_session_token": f"token{MARK}+2=="}
# An entry point is shown, unless it has a part that can hold a password.
ENTRY_POINT = f"https://code.example.org/report.py?signature={MARK}"
VALUES = [ENTRY_POINT, f"argument-{MARK}", f"password{MARK}", f"property {MARK}!", f"nested{MARK}"]
REQUEST = {
    "jobDriver": {
        "sparkSubmitJobDriver": {
            "entryPoint": VALUES[0],
            "entryPointArguments": ["--password", VALUES[1]],
            "sparkSubmitParameters": f"--conf spark.db.password={VALUES[2]} --verbose",
        }
    },
    "configurationOverrides": {
        "applicationConfiguration": [
            {
                "classification": "spark-env",
                "properties": {"secret": VALUES[3]},
                "configurations": [{"classification": "export", "properties": {"SECRET": VALUES[4]}}],
            }
        ]
    },
}
QUOTED = f"It is about {' and '.join(map(repr, VALUES))}, in {json.dumps(REQUEST)}"


def test_nothing_secret_is_shown(lab):
    profile = "".join(f"{name} = {value}\n" for name, value in KEYS.items())
    lab.set_credentials(lab.name, f"[default]\naws_access_key_id = {lab.name}\n{profile}")
    lab.add_provider_config("unreadable")
    lab.set_credentials("unreadable", f"[default]\naws_secret_access_key {MARK}\n")
    provider = lab.start_provider()

    def answer(job, status, code, message, action="StartJobRun"):
        lab.aws.inject(emr.Fault(code, action, job, times=100, takes_effect=False, error=(status, code, message)))

    signed = f"The Canonical String should have been 'x-amz-security-token:{KEYS['aws_session_token']}'"
    for name, (status, code, message, action, words) in {
        "refused": (400, "ValidationException", QUOTED, "StartJobRun", "It is about"),
        "denied": (403, "AccessDeniedException", QUOTED, "StartJobRun", "It is about"),
        "broken": (500, "InternalServerException", QUOTED, "StartJobRun", "HTTP 500"),
        "unsigned": (403, "InvalidSignatureException", signed, "StartJobRun", "InvalidSignatureException"),
        "unlisted": (403, "AccessDeniedException", QUOTED, "ListJobRuns", "It is about"),
    }.items():
        answer(name, status, code, message, action)
        lab.submit(name, **REQUEST).wait_for_problem(words)

    answer("queued", 400, "ValidationException", f"The queue is full. {QUOTED}")
    lab.submit("queued", **REQUEST).wait_for_reason("Ready", "Creating", "It is about")

    sql = {"sparkSubmitJobDriver": None, "sparkSqlJobDriver": {"sparkSqlParameters": f"-hivevar key=sql{MARK}"}}
    answer("sql", 400, "ValidationException", f"It is about sql{MARK} and template{MARK}")
    lab.submit("sql", jobDriver=sql, jobTemplateParameters={"Key": f"template{MARK}"}).wait_for_problem("It is about")

    failed, stubborn = lab.submit("failed", namespaced=True, **REQUEST), lab.submit("stubborn", **REQUEST)
    # EMR cuts these details short, here inside a value.
    lab.aws.fail(failed.wait_for_state("RUNNING"), "USER_ERROR", f"It is about {VALUES[3]} and {VALUES[3][:-1]}")
    failed.wait_until_released()
    assert "It is about" in failed.at_provider["stateDetails"]
    answer(stubborn.wait_for_state("RUNNING"), 400, "ValidationException", QUOTED, "CancelJobRun")
    stubborn.edit(cancel=True)
    stubborn.wait_for_problem("It is about")

    malformed = {"classification": "spark-env", "configurations": [{"classification": "export", "properties": MARK}]}
    lab.submit("malformed", configurationOverrides={"applicationConfiguration": [malformed]}).wait_for_problem("map")
    lab.draft("unreadable").using("unreadable").create().wait_for_problem("credentials file")
    provider.terminate()
    provider.wait_for_exit()

    objects = lab.job_runs() + lab.kube.all(f"{GROUP}/v1alpha1", "ProviderConfig")
    shown = {
        "log": provider.log.read_text(),
        "events": json.dumps(lab.kube.all("v1", "Event")),
        "objects": json.dumps([merged(each, {"spec": None}) for each in objects]),
    }
    assert all("It is about" in text for text in shown.values()) and '"DEBUG"' in shown["log"]
    leaks = {where: text[max(at - 200, 0) : at + 50] for where, text in shown.items() if (at := text.find(MARK)) >= 0}
    assert leaks == {}
