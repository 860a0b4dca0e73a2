//! `import`: requests as people keep them, and what `plan` then makes of the claims.

use std::fs;

use function_emr_preview::Object;
use serde_json::{Value, json};

use crate::{File, Output, plan_of, run};

const ROLE: &str = "arn:aws:iam::111122223333:role/spark";

const SETTINGS: &str = "\
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: function-emr}
data:
  defaults: {region: eu-west-1, eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B}
  providers: {jobs: EMR}
  guardrails:
";

const SUBMIT: [&str; 2] = ["jobDriver", "sparkSubmitJobDriver"];

/// A small request, with the fields of `driver` and `more`.
fn request(driver: Value, more: Value) -> Value {
    let mut request = json!({
        "name": "etl",
        "virtualClusterId": "k3v9q1x7m2c8b5n0z4r6t1w8y",
        "executionRoleArn": ROLE,
        "releaseLabel": "emr-7.14.0-latest",
        "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": "s3://code/etl/main.py"}},
    });
    driver.entries(&[]).for_each(|(key, it)| request.at_mut(&SUBMIT).set(&[key], it.clone()));
    more.entries(&[]).for_each(|(key, it)| request.set(&[key], it.clone()));
    request
}

fn with_line(line: &str) -> Value {
    request(json!({"sparkSubmitParameters": line}), json!({}))
}

fn with_arguments(arguments: &[&str]) -> Value {
    request(json!({"entryPointArguments": arguments}), json!({}))
}

fn attempt(text: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    run(&[&["import", "-", "--namespace", "sales"], flags].concat(), text)
}

fn import(request: &Value, flags: &[&str]) -> Output {
    let output = attempt(format!("{request:#}"), flags);
    assert_eq!(output.status, 0, "{output:?}");
    output
}

fn spec(output: &Output) -> Value {
    let [claim] = output.documents().try_into().unwrap();
    claim["spec"].clone()
}

/// The comments of the claims, as one line.
fn comments(output: &Output) -> String {
    let lines = output.stdout.lines().filter_map(|line| line.trim_start().strip_prefix("# "));
    lines.collect::<Vec<_>>().join(" ")
}

fn assert_noted(output: &Output, note: &str) {
    assert!(output.stderr.contains(note), "{note}\n{}", output.stderr);
    assert!(comments(output).contains(note), "{note}\n{}", output.stdout);
}

/// The exit status and the checks of `plan`, under the entries that `import` printed.
fn checks(output: &Output) -> (i32, Vec<String>) {
    let entries = output.stderr.split_once("`guardrails.allow`:\n").unwrap().1;
    let entries: String = entries.lines().map(|line| format!("  {line}\n")).collect();
    checks_under(output, &format!("    allow:\n{entries}"))
}

fn checks_under(output: &Output, guardrails: &str) -> (i32, Vec<String>) {
    let settings = File::new(&format!("{SETTINGS}{guardrails}"));
    let (status, plan) = plan_of(&output.stdout, &["--settings", settings.path()]);
    (status, plan.list(&["findings"]).iter().map(|it| it.text(&["check"]).into()).collect())
}

#[test]
fn a_request_gives_its_claim_and_its_notes() {
    let output = attempt(include_str!("import/etl.json"), &[]);

    let named = |text: &str| text.replace("<stdin>", "etl.json");
    assert_eq!(named(&output.stdout), include_str!("import/etl.claim.yaml"));
    assert_eq!(named(&output.stderr), include_str!("import/etl.notes.txt"));
    assert_eq!(checks(&output), (0, vec!["ungranted-service".into()]));
}

#[test]
fn the_flags_keep_the_role_and_start_the_job() {
    let request = with_arguments(&["--output", "s3://marts/orders/"]);
    let common = json!({
        "entryPoint": "s3://code/etl/main.py",
        "args": ["--output", "s3://marts/orders/"],
        "release": "emr-7.14.0-latest",
        "virtualClusterId": "k3v9q1x7m2c8b5n0z4r6t1w8y",
        "logs": {"enabled": false},
    });
    for (flags, own) in [
        (&[][..], json!({"run": 0, "access": {"write": ["s3://marts/orders/"]}})),
        (&["--keep-role", "--start"], json!({"roleArn": ROLE})),
    ] {
        let mut expected = common.clone();
        own.entries(&[]).for_each(|(key, value)| expected.set(&[key], value.clone()));
        let output = import(&request, flags);
        assert_eq!(spec(&output), expected);
        assert_eq!(checks(&output), (0, vec![]));
    }
    for namespace in [&[][..], &["--namespace", "Sales"]] {
        let output = run(&[&["import", "-"], namespace].concat(), request.to_string());
        assert_eq!((output.status, &*output.stdout), (2, ""));
        assert!(output.stderr.contains("--namespace"), "{output:?}");
    }
}

#[test]
fn every_way_to_keep_two_requests_gives_the_same_claims() {
    let [a, b] = [with_arguments(&["}{", "😀"]), with_line("--conf spark.a=1")];
    let yaml = function_emr_core::yaml::to_string;
    let expected = attempt(json!([a, b]).to_string(), &[]).documents();
    assert_eq!(Vec::from_iter(expected.iter().map(Object::name)), ["etl", "etl-2"]);

    let capitals = |it: &Value| it.to_string().replace("\"job", "\"Job").replace("\"ent", "\"Ent");
    let utf16 = format!("\u{feff}{a:#}\r\n{b:#}\r\n");
    let forms = [
        format!("{a}{b}").into_bytes(),
        format!("{a}\n{b}\n").replace('😀', r"\ud83d\ude00").into_bytes(),
        format!("\u{feff}{a:#}\u{feff}{b:#}").into_bytes(),
        format!("# Two jobs\n{}---\n{}", yaml(&a), yaml(&b)).into_bytes(),
        format!("{a:#}\n---\n{b:#}").into_bytes(),
        yaml(&json!([a, b])).into_bytes(),
        json!({"jobRuns": [a, b]}).to_string().into_bytes(),
        format!("{}\n{}", capitals(&a), capitals(&b)).into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let output = attempt(&form, &[]);
        assert_eq!(output.documents(), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_folder_is_read_in_order_and_what_is_skipped_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let named = |name: &str| request(json!({}), json!({"name": name})).to_string();
    fs::create_dir(folder.path().join("a")).unwrap();
    for (file, text) in [
        ("b.JSON", named("second")),
        ("a/z.yaml", named("first")),
        ("pod.yaml", "kind: Pod\n".into()),
        ("run.sh", named("script")),
        ("tsconfig.json", "{\n// Strict\n\"a\": 1}".into()),
        ("empty.yaml", String::new()),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let output = run(&["import", folder.path().to_str().unwrap(), "-n", "sales"], "");

    assert_eq!(Vec::from_iter(output.documents().iter().map(Object::name)), ["first", "second"]);
    assert!(output.stderr.contains("pod.yaml:1:1: skipped this, which is not a StartJobRun"));
    assert!(output.stderr.contains("run.sh: skipped this"), "{output:?}");
    assert!(output.stderr.contains("tsconfig.json: skipped this, which cannot be parsed"));
    assert!(output.stderr.contains("empty.yaml: skipped this, which is empty"));

    fs::write(folder.path().join("c.json"), r#"{"JobDriver" 1}"#).unwrap();
    let output = run(&["import", folder.path().to_str().unwrap(), "-n", "sales"], "");
    assert_eq!((output.status, &*output.stdout), (2, ""));
    assert!(output.stderr.contains("c.json:1:"), "{output:?}");
}

#[test]
fn names_are_valid_and_unique() {
    let long = format!("{}_x", "a".repeat(54));
    let names = ["Daily_ETL/v2.py", "etl", "ETL", "etl-2", "", "#", &long, &long];
    let requests = names.map(|name| request(json!({}), json!({"name": name})));
    let output = import(&json!(requests), &[]);

    let (first, second) = (format!("{}-x", "a".repeat(54)), format!("{}-2", "a".repeat(54)));
    let expected =
        ["daily-etl-v2-py", "etl", "etl-2", "etl-2-2", "main", "main-2", &first, &second];
    assert_eq!(Vec::from_iter(output.documents().iter().map(Object::name)), expected);
    assert_noted(&output, "renamed `ETL` to `etl-2`");
}

#[test]
fn a_described_run_gives_its_region_and_its_text_as_it_ran() {
    let arn = "arn:aws:emr-containers:us-east-2:111122223333:/virtualclusters/k3/jobruns/03";
    let of_a_run = json!({"id": "03", "arn": arn, "state": "FAILED", "createdAt": 1_700_000_000.0});
    let described = request(json!({"entryPointArguments": ["$filter", "$(x)"]}), of_a_run);
    let output = import(&json!({"jobRun": described}), &[]);

    assert_eq!(spec(&output)["region"], "us-east-2");
    assert_eq!(spec(&output)["args"], json!(["$filter", "$$(x)"]));
    assert_noted(&output, "<stdin>:3:5: left out what describes one run: `arn`, `createdAt`, `id`");
}

#[test]
fn runs_of_one_job_give_one_claim_whatever_the_case_of_their_fields() {
    let described = |id: &str, argument: &str| {
        let arn = format!("arn:aws:emr-containers:us-east-2:111122223333:/virtualclusters/k3/{id}");
        let of_a_run = json!({"Id": id, "Arn": arn, "State": "COMPLETED"});
        request(json!({"entryPointArguments": [argument]}), of_a_run)
    };
    let runs = [described("01", "$a"), described("02", "$a"), described("03", "$b")];
    let output = attempt(runs.map(|run| format!("{run}\n")).concat(), &[]);

    let claims = output.documents();
    let seen = claims.iter().map(|it| json!([it.name(), it["spec"]["args"], it["spec"]["region"]]));
    let expected = json!([["etl", ["$a"], "us-east-2"], ["etl-2", ["$b"], "us-east-2"]]);
    assert_eq!(Value::from_iter(seen), expected);
    let note = "<stdin>:2:1: skipped this run, which gives the same claim as <stdin>:1:1";
    assert!(output.stderr.contains(note), "{output:?}");
}

#[test]
fn a_job_that_lacks_something_does_not_start() {
    let properties = json!([{"classification": "spark-defaults", "properties": {"a.$": "$.a"}}]);
    let overrides = json!({"configurationOverrides": {"applicationConfiguration": properties}});
    for (request, note) in [
        (with_arguments(&["--db-secret", "prod/sales/db"]), "the password in `--db-secret`"),
        (with_line("--conf spark.db.password=hunter2"), "the password in `spark.db.password`"),
        (with_line("--conf spark.hadoop.fs.s3a.secret.key=a"), "reaches S3 as its role"),
        (request(json!({"EntryPointArguments.$": "$.a"}), json!({})), "Step Functions fills in"),
        (request(json!({}), overrides), "Step Functions fills in"),
        (request(json!({"entryPointArgument": ["a"]}), json!({})), "no field of a request"),
        (request(json!({}), json!({"jobTemplateId": "0a1b"})), "left out `jobTemplateId`"),
    ] {
        let output = import(&request, &["--start"]);
        assert_eq!(spec(&output)["run"], 0, "{note}");
        assert_noted(&output, note);
        assert_noted(&output, "kept `run: 0` in spite of `--start`");
    }
}

#[test]
fn logs_are_off_only_where_no_template_may_set_them() {
    let plain = import(&request(json!({}), json!({})), &[]);
    assert_eq!(spec(&plain)["logs"], json!({"enabled": false}));
    assert!(comments(&plain).contains("Remove this to get the platform's."));

    let templated = import(&request(json!({}), json!({"JobTemplateId": "0a1b"})), &[]);
    assert_eq!(spec(&templated).get("logs"), None);
}

#[test]
fn all_that_is_left_out_is_named_with_its_place() {
    let text = r#"{"name": "first", "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": "a.py"}}}
{
  "clientToken": "once",
  "jobTemplateId": "0a1b",
  "jobTemplateParameters": {"Day": "1"},
  "tags": {"team": "sales", "aws:owner": "x", "note": "a,b"},
  "configurationOverrides": {
    "monitoringConfiguraton": {},
    "applicationConfiguration": [{"classification": "spark-defaults", "props": {}}]
  },
  "jobDriver": {"sparkSqlJobDriver": {
    "entryPoint": "s3://code/report.hql",
    "sparkSqlParameters": "--conf spark.a=1 --conf spark.a=2"}}
}"#;
    let output = attempt(text, &[]);

    for note in [
        "3:3: left out `clientToken`",
        "4:3: left out `jobTemplateId`, so the claim lacks all that the job template sets",
        "5:3: left out `jobTemplateParameters`",
        "6:29: left out the tag `aws:owner`, whose key begins with `aws:`",
        "6:47: left out the tag `note`, whose value is refused by IAM",
        "8:5: left out `configurationOverrides.monitoringConfiguraton`, which is no field of a \
         request; did you mean `monitoringConfiguration`?",
        "9:71: left out `configurationOverrides.applicationConfiguration[0].props`",
        "11:3: left out the entry point `s3://code/report.hql`, since a SparkJob runs on the SQL",
        "13:5: left out an earlier value of `spark.a`",
    ] {
        assert_noted(&output, &format!("<stdin>:{note}"));
    }
    let spec = &output.documents()[1]["spec"];
    assert_eq!(spec["tags"], json!({"team": "sales"}));
    assert_eq!(spec["sparkConf"], json!({"spark.a": "2"}));
    assert_eq!(spec.get("entryPoint"), None);
}

#[test]
fn properties_move_to_spark_conf_unless_that_would_change_or_block_the_job() {
    let line = r#"--class A -c spark.a='x y' --conf=spark.b=c=d --verbose \
        --driver-java-options "-Xss4m -Dq=\"r\"" --executor-memory 4G
        --conf spark.executor.memory=8G --conf spark.empty="#;
    let output = import(&with_line(line), &[]);

    let kept = r#"--class A
--verbose
--driver-java-options "-Xss4m -Dq=\"r\""
--executor-memory 4G
--conf spark.empty=
--conf spark.executor.memory=8G"#;
    assert_eq!(spec(&output)["submitParameters"], kept);
    assert_eq!(spec(&output)["sparkConf"], json!({"spark.a": "x y", "spark.b": "c=d"}));
    assert_eq!(checks(&output).0, 0);

    let broken = import(&with_line("--conf spark.a=x y"), &[]);
    assert_eq!(spec(&broken)["submitParameters"], "--conf spark.a=x y");
    assert_noted(&broken, "`plan` blocks it: word 3 belongs to no option");
}

#[test]
fn log_settings_that_logs_cannot_say_stay_in_the_overrides() {
    let key = "arn:aws:kms:eu-west-1:111122223333:key/0f1e";
    let kept = json!({
        "persistentAppUI": "DISABLED",
        "s3MonitoringConfiguration": {"logUri": "s3://logs/emr/", "encryptionKeyArn": key},
        "containerLogRotationConfiguration": {"rotationSize": "10MB", "maxFilesToKeep": 5},
    });
    let mut all = kept.clone();
    all.set(&["cloudWatchMonitoringConfiguration", "logGroupName"], "/emr/sales");
    let overrides = json!({"configurationOverrides": {"monitoringConfiguration": all}});
    let output = import(&request(json!({}), overrides), &[]);

    assert_eq!(spec(&output)["configurationOverrides"], json!({"monitoringConfiguration": kept}));
    assert_eq!(spec(&output)["logs"], json!({"cloudWatch": {"group": "/emr/sales"}}));
    assert_eq!(checks(&output), (0, vec![]));
}

#[test]
fn access_has_what_the_request_shows_and_each_guess_says_so() {
    let key = "arn:aws:kms:eu-west-1:111122223333:key/0f1e";
    let line = format!(
        "--jars s3://code/a.jar --conf spark.eventLog.dir=s3://logs/events/ \
         --conf spark.hadoop.fs.s3.serverSideEncryption.kms.keyId={key} \
         --conf spark.hadoop.hive.metastore.glue.catalogid=444455556666"
    );
    #[rustfmt::skip]
    let arguments = [
        "s3://raw/orders/day=*/part.csv", "s3://state/checkpoints/a", "--input", "s3://etl/output/",
        "--output-bucket", "marts", "--source-database", "Orders", "-9.5", "map-tiles",
        "out/maps/",
    ];
    let driver = json!({"entryPointArguments": arguments, "sparkSubmitParameters": line});
    let output = import(&request(driver, json!({})), &[]);

    let expected = json!({
        "read": ["s3://etl/output/", "s3://raw/orders/"],
        "write": [
            "s3://logs/events/", "s3://map-tiles/out/maps/", "s3://marts/", "s3://state/checkpoints/a",
        ],
        "glue": {"read": ["444455556666:orders"]},
        "kmsKeyArns": [key],
    });
    assert_eq!(spec(&output)["access"], expected);
    assert_eq!(comments(&output).matches("Guessed:").count(), 6);
    assert_eq!(checks(&output), (0, vec![]));
}

#[test]
fn a_guess_follows_prefixes_lists_and_wildcards() {
    #[rustfmt::skip]
    let arguments = [
        "--bucket", "lake", "--input-prefix", "raw/", "--output-prefix", "marts/",
        "--target-list", "s3://plans/targets.csv", "s3://raw/dt=${DAY}/*.parquet", "s3://old/*/${DAY}",
    ];
    let expected = json!({
        "read": ["s3://lake/", "s3://old/", "s3://plans/targets.csv", "s3://raw/dt=${DAY}/"],
        "write": ["s3://lake/marts/"],
    });
    assert_eq!(spec(&import(&with_arguments(&arguments), &[]))["access"], expected);

    let sql = json!({"entryPoint": "s3://code/a.sql", "sparkSqlParameters": "-i s3://code/b.sql"});
    let output = import(&request(json!({}), json!({"jobDriver": {"sparkSqlJobDriver": sql}})), &[]);
    assert!(comments(&output).contains("Guessed: `-i` is only read."), "{output:?}");
}

#[test]
fn a_variable_stays_visible_and_blocks_the_job() {
    let overrides = json!({"configurationOverrides": {
        "applicationConfiguration": [{"classification": "spark-defaults", "properties": {"a": "@"}}],
    }});
    let streams = json!({"logGroupName": "/emr", "logStreamNamePrefix": "@"});
    let logs = json!({"cloudWatchMonitoringConfiguration": streams});
    let texts = [
        with_arguments(&["@"]),
        with_line("@"),
        request(json!({"entryPointArguments": "@"}), json!({})),
        request(json!({}), json!({"virtualClusterId": "@"})),
        request(json!({}), json!({"retryPolicyConfiguration": {"maxAttempts": "@"}})),
        request(json!({}), overrides),
        request(json!({}), json!({"configurationOverrides": {"monitoringConfiguration": logs}})),
    ];
    let spellings = [
        ("${DAY}", "`${DAY}`", "${DAY}"),
        ("\"run_$DAY/x\"", "`$DAY`", "run_${DAY}/x"),
        ("$DAY", "`$DAY`", "${DAY}"),
        ("\"$(date +%F)\"", "`$(date +%F)`", "${date +%F}"),
    ];
    for (index, text) in texts.iter().enumerate() {
        // Only a variable alone can stand for a list.
        for (written, noted, marked) in spellings.iter().filter(|it| index != 2 || it.2 == "${DAY}")
        {
            let output = attempt(text.to_string().replace("\"@\"", written), &["--start"]);
            assert_noted(&output, &format!("nothing fills in {noted}"));
            assert!(spec(&output).to_string().contains(marked), "{output:?}");
            if *written == "$DAY" {
                assert_eq!(checks_under(&output, "    unrestricted: true\n").0, 1, "{output:?}");
            }
        }
    }
}

#[test]
fn text_that_only_looks_like_a_variable_reaches_aws_as_it_is() {
    let arguments =
        ["a.Outer$Inner", "^x$", "$.a", "${env:HOME}", "$${literal}", "$$", "$$(date)", "$("];
    let output = import(&with_arguments(&arguments), &["--start"]);
    assert!(!output.stderr.contains("fills in"), "{output:?}");

    assert_eq!(sent_driver(&output)["entryPointArguments"], json!(arguments));
}

#[test]
fn text_that_a_spark_job_would_fill_in_reaches_aws_as_the_described_run_had_it() {
    let arguments = ["$(date)", "$$(time)", "$$$(date)", "a$(b", "$(id -u)", "s3://raw/d=$(date)/"];
    let line = "--name $(time) --conf spark.$(date)=x --conf spark.day=$(date)";
    let driver = json!({"entryPointArguments": arguments, "sparkSubmitParameters": line});
    let run = request(driver, json!({"id": "00000003abcdefghijk", "state": "COMPLETED"}));
    let output = import(&json!({"jobRun": run}), &["--start"]);
    assert_eq!(spec(&output)["args"][0], "$$(date)");
    assert_eq!(spec(&output)["sparkConf"], json!({"spark.day": "$$(date)"}));
    assert_eq!(spec(&output)["access"], json!({"read": ["s3://raw/"]}));

    let sent = sent_driver(&output);
    assert_eq!(sent["entryPointArguments"], json!(arguments));
    assert_eq!(sent["sparkSubmitParameters"], line);
}

#[test]
fn a_folder_whose_name_only_looks_like_a_variable_is_granted_as_it_is() {
    let driver = json!({"entryPointArguments": ["--output", "s3://marts/a$(b)/x/"]});
    let run = request(driver, json!({"id": "00000003abcdefghijk", "state": "COMPLETED"}));
    let output = import(&json!({"jobRun": run}), &[]);
    assert_eq!(spec(&output)["access"], json!({"write": ["s3://marts/a$(b)/x/"]}));
}

#[test]
fn a_shells_date_is_not_taken_for_the_runs() {
    let output = import(&with_arguments(&["$(date)"]), &["--start"]);
    assert_eq!(spec(&output)["args"], json!(["${date}"]));
    assert_noted(&output, "or `$(date)` or `$(time)` for those of the run");
}

/// The driver that the imported claim's run is submitted with.
fn sent_driver(output: &Output) -> Value {
    let settings = File::new(&format!("{SETTINGS}    unrestricted: true\n"));
    let (_, plan) = plan_of(&output.stdout, &["--settings", settings.path()]);
    let mut changes = plan.list(&["waves"]).iter().flat_map(|wave| wave.list(&["changes"]));
    let run = changes.find(|change| change["kind"] == "JobRun");
    let run = run.unwrap_or_else(|| panic!("{plan:#}"));
    run.at(&["manifest", "spec", "forProvider"]).at(&SUBMIT).clone()
}

#[test]
fn a_password_is_never_printed_and_the_rest_is_kept() {
    let line = "--conf spark.kubernetes.driverEnv.DB_PASSWORD=hunter2-a --conf spark.a=b \
                --conf 'spark.driver.extraJavaOptions=-Xss4m -Ddb.password=hunter2-b' \
                --driver-java-options -Dapi.token=hunter2-c --verbose";
    #[rustfmt::skip]
    let arguments = [
        "--user", "ada", "--password", "hunter2-d", "--dry-run", "--api-key=hunter2-e",
        "--hoodie-conf", "jdbc.password=hunter2-f", "last",
    ];
    let properties = json!({"fs.s3a.secret.key": "hunter2-g", "fs.s3a.endpoint": "s3.example.com"});
    let more = json!({
        "configurationOverrides": {
            "applicationConfiguration": [{"classification": "core-site", "properties": properties}],
        },
        "tags": {"password": "hunter2-h"},
        "jobTemplateParameters": {"Pass": "hunter2-i"},
        "password=hunter2-j": "hunter2-k",
    });
    let driver = json!({"entryPointArguments": arguments, "sparkSubmitParameters": line});
    let output = import(&request(driver, more), &[]);

    assert!(!format!("{output:?}").contains("hunter2"), "{output:?}");
    let spec = spec(&output);
    #[rustfmt::skip]
    let expected = [
        "--user", "ada", "--password", "${PASSWORD}", "--dry-run", "--api-key=${API_KEY}",
        "--hoodie-conf", "jdbc.password=${JDBC_PASSWORD}", "last",
    ];
    assert_eq!(spec["args"], json!(expected));
    let expected = "--driver-java-options -Dapi.token=${API_TOKEN}\n--verbose\n\
                    --conf spark.driver.extraJavaOptions=-Xss4m";
    assert_eq!(spec["submitParameters"], expected);
    assert_eq!(spec["sparkConf"], json!({"spark.a": "b"}));
    assert_eq!(
        spec["configurationOverrides"]["applicationConfiguration"][0]["properties"],
        json!({"fs.s3a.endpoint": "s3.example.com"})
    );
    assert_eq!(output.stderr.matches("left out the password").count(), 7);
    assert_noted(&output, "the password in `spark.driver.extraJavaOptions -Ddb.password`");
    for variable in ["DB_PASSWORD", "DB_PASSWORD_2", "API_KEY"] {
        let line = format!("spark.kubernetes.driver.secretKeyRef.{variable}: ");
        assert!(comments(&output).contains(&line), "{output:?}");
    }
    assert_noted(&output, "which is to come from the variable `DB_PASSWORD_2`");
    assert!(comments(&output).contains("remove each password's marker"));
    let (status, checks) = checks(&output);
    assert!(status == 1 && checks.contains(&"unfilled-variable".into()), "{checks:?}");
}

#[test]
fn passwords_in_properties_go_whole_and_access_keys_give_way_to_the_role() {
    let line = "--conf 'spark.driver.extraJavaOptions=-Da.token=hunter2-a -Db=1 -Dc.pwd=hunter2-b' \
                --conf spark.hadoop.fs.s3a.bucket.lake.access.key=hunter2-c \
                --conf spark.hadoop.fs.s3.awsAccessKeyId=hunter2-d \
                --conf spark.hadoop.fs.s3.awsSecretAccessKey=hunter2-e";
    let output = import(&with_line(line), &[]);

    assert!(!format!("{output:?}").contains("hunter2"), "{output:?}");
    assert_eq!(spec(&output)["sparkConf"], json!({"spark.driver.extraJavaOptions": "-Db=1"}));
    assert_eq!(output.stderr.matches("reaches S3 as its role").count(), 3);
    assert_eq!(comments(&output).matches("driver.secretKeyRef").count(), 2);
    assert_eq!(checks(&output), (0, vec![]));
}

#[test]
fn a_small_number_or_an_option_is_no_password() {
    #[rustfmt::skip]
    let arguments = [
        "--max-token", "512", "--pass", "2", "--partition-token=2026", "--use-token", "-v",
        "--mask-password", "--dry-run", "--password", "--abc123def", "[hidden]",
    ];
    let output = import(&with_arguments(&arguments), &["--start"]);

    assert_eq!((&spec(&output)["args"], spec(&output).get("run")), (&json!(arguments), None));
    assert_noted(&output, "took the word after `--password` for an option");
    assert_eq!(output.stderr.matches("took the word").count(), 1);
}

#[test]
fn a_password_is_found_wherever_it_recurs() {
    #[rustfmt::skip]
    let arguments = [
        "--conn", "[hidden] admin/hunter22x@db", "--password", "hunter22x", "--p=hunter22x",
        "--db-password", "-Hunter2k", "--pwd", "postgres", "jdbc:postgresql://db",
    ];
    let output = import(&with_arguments(&arguments), &[]);

    assert!(!format!("{output:?}").contains("unter2"), "{output:?}");
    #[rustfmt::skip]
    let expected = [
        "--conn", "[hidden] admin/${PASSWORD}@db", "--password", "${PASSWORD}", "--p=${PASSWORD}",
        "--db-password", "${DB_PASSWORD}", "--pwd", "${PWD_PASSWORD}", "jdbc:postgresql://db",
    ];
    assert_eq!(spec(&output)["args"], json!(expected));
}

#[test]
fn a_password_inside_other_text_leaves_a_gap_that_blocks() {
    #[rustfmt::skip]
    let arguments = [
        "--url", "jdbc:mysql://db/a?user=ada&password=hunter2-a", "hunter2-a", "--login", "user: ada\npassword: hunter2-c",
        "-Da=b -Dpassword='hunter2-d hunter2-e'", "last",
    ];
    let line = "--conf spark.db.password=hunter2-b stray";
    let driver = json!({"entryPointArguments": arguments, "sparkSubmitParameters": line});
    let output = import(&request(driver, json!({})), &[]);

    assert!(!format!("{output:?}").contains("hunter2"), "{output:?}");
    #[rustfmt::skip]
    let expected = [
        "--url", "jdbc:mysql://db/a?user=ada&password=${URL_PASSWORD}", "${URL_PASSWORD}", "--login",
        "user: ada\npassword: ${LOGIN_PASSWORD}", "-Da=b -Dpassword=${PASSWORD}", "last",
    ];
    assert_eq!(spec(&output)["args"], json!(expected));
    assert_eq!(spec(&output)["submitParameters"], "--conf spark.db.password=${DB_PASSWORD} stray");
    let (status, checks) = checks(&output);
    assert!(status == 1 && checks.contains(&"unfilled-variable".into()), "{checks:?}");
}

#[test]
fn users_text_stays_text_in_the_claim_and_its_comments() {
    #[rustfmt::skip]
    let texts = [
        "a\nrun: 9", "a\n---\nkind: Secret\n\n", " a\n  b", "a\rrun: 9", "a\u{85}run: 9", "# a", "a: b #c",
        "a\u{2028}run: 9", "\u{1b}[2J", "\u{ffff}", "no", "022", "*a", "`a", "null", "a\u{200b}",
    ];
    for text in texts {
        let classification = json!({"classification": "a", "properties": {"b": text, text: "c"}});
        let overrides = json!({"applicationConfiguration": [classification]});
        let more = json!({"name": text, text: 1, "configurationOverrides": overrides});
        let arguments = [text, &format!("--out{text}"), "s3://lake/a", text];
        let request = request(json!({"entryPointArguments": arguments}), more);
        let escape = |c: char| match c.is_ascii() {
            true => c.to_string(),
            false => format!("\\u{:04x}", u32::from(c)),
        };
        let output = attempt(request.to_string().chars().map(escape).collect::<String>(), &[]);

        let spec = spec(&output);
        assert_eq!((&spec["args"], &spec["run"]), (&json!(arguments), &json!(0)), "{output:?}");
        assert_eq!(spec["configurationOverrides"], overrides, "{output:?}");
        let printed = format!("{}{}", output.stdout, output.stderr);
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{output:?}");
    }
}

#[test]
fn input_that_cannot_be_read_is_an_error_with_its_place_and_writes_no_claim() {
    let good = request(json!({}), json!({}));
    for (text, error) in [
        ("{\"jobDriver\": {\"a\" 1}}", "<stdin>:2:20: "),
        ("{\"jobDriver\": 1, \"jobDriver\": 2}", "<stdin>:2:18: the key `jobDriver` is repeated"),
        ("{\"jobDriver\": []\n, \"tags\": 7}", "<stdin>:3:3: `tags` must be a map"),
        ("{\"jobDriver\": {\n// SQL\n\"a\": 1}}", "remove the `//` comments"),
        ("{jobDriver: {}, retryPolicyConfiguration: {maxAttempts: NaN}}", "must be a whole number"),
        ("{\"releaseLabel\": [1]}", "<stdin>:2:2: `releaseLabel` must be text"),
        ("{\"releaseLabel\": 7.10}", "<stdin>:2:1: this line has a value that would be read as"),
        ("{\"releaseLabel\": \"a\", \"ReleaseLabel\": \"b\"}", "is there in two spellings"),
        (
            "{jobDriver: {sparkSqlJobDriver: {entryPoint: a}, sparkSubmitJobDriver: {entryPoint: b}}}",
            "<stdin>:2:2: `jobDriver` has two drivers",
        ),
    ] {
        let output = attempt(format!("{good}\n{text}"), &[]);
        assert_eq!((output.status, &*output.stdout), (2, ""), "{text}");
        assert!(output.stderr.contains(error), "{text}: {}", output.stderr);
    }
    let output = attempt("kind: Pod", &[]);
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("found no StartJobRun request in `<stdin>`"), "{output:?}");
}
