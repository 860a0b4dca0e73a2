//! AWS's and Spark's values, in the spellings that people use.

#![allow(clippy::unwrap_used)]

use std::str::FromStr;

use function_emr_core::aws::{
    Account, Arn, Issuer, KeyArn, Namespace, PolicyArn, Region, Release, RolePath, S3Uri,
};
use function_emr_core::spark::{self, Property, Use};

#[track_caller]
fn sorts<T: FromStr>(valid: &[&str], invalid: &[&str]) {
    for text in valid {
        assert!(text.parse::<T>().is_ok(), "{text:?} is refused");
    }
    for text in invalid.iter().chain(&["", " ", "*"]) {
        assert!(text.parse::<T>().is_err(), "{text:?} is accepted");
    }
}

fn property(name: &str, value: &str) -> Property {
    Property { name: name.into(), value: value.into() }
}

fn uri(text: &str) -> S3Uri {
    text.parse().unwrap()
}

#[test]
fn a_region_is_in_its_partition() {
    for (region, partition) in [
        ("us-east-1", "aws"),
        ("eu-west-1", "aws"),
        ("il-central-1", "aws"),
        ("ap-southeast-7", "aws"),
        ("cn-north-1", "aws-cn"),
        ("cn-northwest-1", "aws-cn"),
        ("us-gov-west-1", "aws-us-gov"),
        ("eusc-de-east-1", "aws-eusc"),
        ("us-iso-east-1", "aws-iso"),
        ("us-isob-east-1", "aws-iso-b"),
        ("eu-isoe-west-1", "aws-iso-e"),
        ("us-isof-south-1", "aws-iso-f"),
    ] {
        assert_eq!(region.parse::<Region>().unwrap().partition().as_str(), partition, "{region}");
    }
}

#[test]
fn identifiers_are_checked_by_their_shape() {
    sorts::<Region>(&["xx-newplace-12"], &["eu-west", "eu-west-1a", "EU-WEST-1", "eu-1", "eu--1"]);
    sorts::<Account>(&["012345678901", "1234567"], &["1111222233334", "1111-2222", "١٢٣"]);
    sorts::<Namespace>(&["a", "team-7", &"a".repeat(63)], &["Team", "-a", "a:b", &"a".repeat(64)]);
    sorts::<Release>(&["emr-6.15.0-latest", "emr-7.12.0-spark-rapids-latest"], &["emr 7", "${R}"]);
    sorts::<RolePath>(&["/", "/teams/x/"], &["data/", "/data", "/a b/"]);
}

#[test]
fn an_issuer_has_three_spellings_and_one_meaning() {
    for (bare, partition) in [
        ("oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B", "aws"),
        ("oidc.eks.cn-north-1.amazonaws.com.cn/id/5C1D0E7B", "aws-cn"),
    ] {
        let arn = format!("arn:{partition}:iam::111122223333:oidc-provider/{bare}");
        for spelling in [bare.into(), format!("https://{bare}"), format!("https://{bare}/"), arn] {
            assert_eq!(spelling.parse::<Issuer>().unwrap().as_str(), bare);
        }
    }
    sorts::<Issuer>(
        &[],
        &["5C1D0E7B", "http://a.b/id/1", "a.b/id/*", "a.b/${id}", "a.b/\"", "https://"],
    );
}

#[test]
fn an_arn_keeps_the_colons_and_path_of_its_resource() {
    let arn = Arn::split("arn:aws-cn:logs:cn-north-1:111122223333:log-group:/a/b:*").unwrap();
    assert_eq!(
        [arn.partition, arn.service, arn.region, arn.account, arn.resource],
        ["aws-cn", "logs", "cn-north-1", "111122223333", "log-group:/a/b:*"]
    );
    assert_eq!(Arn::split("arn:aws:iam::111122223333"), None);

    let account = |arn| Arn::account_of(arn).map(|account| account.to_string());
    assert_eq!(account("arn:aws:iam::012345678901:role/teams/x/etl").unwrap(), "012345678901");
    assert_eq!(account("arn:aws:iam::aws:policy/ReadOnlyAccess"), None);
    assert_eq!(account("arn:aws:s3:::bucket"), None);
}

#[test]
fn a_policys_arn_names_one_policy() {
    sorts::<PolicyArn>(
        &[
            "arn:aws:iam::111122223333:policy/teams/x/a+b=c,d.e@f_g-h",
            "arn:aws:iam::aws:policy/service-role/AWSGlueServiceRole",
            "arn:aws-us-gov:iam::1234567:policy/short-account",
        ],
        &[
            "boundary",
            "arn:aws:iam::111122223333:role/boundary",
            "arn:aws:iam::111122223333:policy/",
            "arn:aws:iam::111122223333:policy/teams/",
            "arn:aws:iam::111122223333:policy/*",
            "arn:aws:iam:::policy/a",
            "arn:aws:iam:eu-west-1:111122223333:policy/a",
            "arn:aws:s3::111122223333:policy/a",
            "arn:*:iam::111122223333:policy/a",
        ],
    );
}

#[test]
fn a_keys_arn_names_one_key() {
    sorts::<KeyArn>(
        &[
            "arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab",
            "arn:aws-cn:kms:cn-north-1:111122223333:key/mrk-1234abcd",
        ],
        &[
            "1234abcd-12ab-34cd-56ef-1234567890ab",
            "arn:aws:kms:eu-west-1:111122223333:alias/data",
            "arn:aws:kms:eu-west-1:111122223333:key/*",
            "arn:aws:kms:*:111122223333:key/a",
            "arn:aws:kms::111122223333:key/a",
        ],
    );
}

#[test]
fn an_s3_uri_is_a_bucket_and_a_key_as_written() {
    for (text, bucket, key) in [
        ("s3://lake", "lake", ""),
        ("s3://lake/", "lake", ""),
        ("s3a://my.lake/events/", "my.lake", "events/"),
        ("s3n://Old_Logs/a", "Old_Logs", "a"),
        ("S3://lake/day=1/größe *?.csv", "lake", "day=1/größe *?.csv"),
    ] {
        assert_eq!((uri(text).bucket(), uri(text).key()), (bucket, key));
    }
    let (bucket, key) =
        (|n| format!("s3://{}", "b".repeat(n)), |n| format!("s3://abc/{}", "k".repeat(n)));
    sorts::<S3Uri>(&[&bucket(3), &bucket(63), &key(1024)], &[&bucket(2), &bucket(64), &key(1025)]);
    sorts::<S3Uri>(
        &[],
        &["lake/a", "s3:/lake", "s3://", "s3:///a", "https://lake/a", "s3://-lake"],
    );
    sorts::<S3Uri>(
        &[],
        &["s3://lake-*", "s3://<bucket>/a", "s3://${BUCKET}/a", "s3://id:key@lake"],
    );
    sorts::<S3Uri>(&[], &["s3://lake//", "s3://lake/a//b", "s3://lake/a/../b", "s3://lake/a\nb"]);
}

#[test]
fn a_place_contains_what_is_below_it_and_not_its_neighbours() {
    for (outer, inner, contains) in [
        ("s3://lake", "s3a://lake/orders", true),
        ("s3://lake/orders", "s3://lake/orders/", true),
        ("s3://lake/orders/", "s3://lake/orders", true),
        ("s3://lake/orders/", "s3://lake/orders/2024/a", true),
        ("s3://lake/orders", "s3://lake/orders-private/a", false),
        ("s3://lake/orders/", "s3://lake/orders-private/", false),
        ("s3://lake/orders/", "s3://lake", false),
        ("s3://lake/*", "s3://lake/orders", false),
        ("s3://lake", "s3://lake-2/a", false),
    ] {
        assert_eq!(uri(outer).contains(&uri(inner)), contains, "{outer} and {inner}");
    }
}

#[test]
fn only_a_regions_own_bucket_is_one_of_samples() {
    let region = |text| uri(text).sample_region().map(|region| region.to_string());
    assert_eq!(region("s3://us-west-2.elasticmapreduce/a.py").unwrap(), "us-west-2");
    assert_eq!(region("s3://ours.elasticmapreduce/a.py"), None);
    assert_eq!(region("s3://us-west-2.elasticmapreduce.ours/a.py"), None);
}

#[test]
fn options_are_read_as_a_shell_would_split_them() {
    for (line, expected) in [
        ("", &[][..]),
        ("--jars a,b --jars=c", &[("--jars", "a,b"), ("--jars", "c")]),
        ("--conf k=v --conf=l=w -c m=x", &[("k", "v"), ("l", "w"), ("m", "x")]),
        (r#"--conf "k=a b" --conf l='c "d"'"#, &[("k", "a b"), ("l", r#"c "d""#)]),
        ("--conf k=-Da=b --conf l=", &[("k", "-Da=b"), ("l", "")]),
        ("--verbose --class Main", &[("--verbose", ""), ("--class", "Main")]),
        ("--files \\\n a\t--class\r\nMain\n", &[("--files", "a"), ("--class", "Main")]),
        ("--name #1 --files s3://a/d=1", &[("--name", "#1"), ("--files", "s3://a/d=1")]),
        ("--conf k=%{a}$B*", &[("k", "%{a}$B*")]),
    ] {
        let properties = Vec::from_iter(expected.iter().map(|(name, value)| property(name, value)));
        assert_eq!(spark::properties_in(line), properties, "{line}");
    }
}

#[test]
fn a_line_whose_options_would_be_taken_for_something_else_has_a_syntax_error() {
    for (line, says) in [
        ("--conf k='a --jars b", "never closed"),
        ("--conf k=a \\", "ends in a backslash"),
        ("--conf a=1 b=2 --conf c=3", "word 3 belongs to no option"),
        ("--conf k=two words", "word 3 belongs to no option"),
        ("--verbose true", "word 2 belongs to no option"),
        ("--class Main # the job", "word 3 begins with `#`"),
        ("--jars --conf a=1", "`--jars` has no value"),
        ("--conf a=1 --class", "`--class` has no value"),
    ] {
        let error = spark::syntax_error(line).unwrap_or_default();
        assert!(error.contains(says), "{line}: {error}");
    }
    for line in [
        "",
        "--verbose --class Main -c a=1 --jars=a",
        "--conf 'k=two words' --name '#1'",
        "--driver-java-options --add-opens=java.base/java.nio=ALL-UNNAMED",
        r"--conf k=a\\",
    ] {
        assert_eq!(spark::syntax_error(line), None, "{line}");
    }
}

#[test]
fn a_variable_that_a_template_left_is_told_from_one_that_spark_fills_in() {
    for variable in ["${DATE}", "${DATE:-today}", "${var.day}", "{{ ds }}", "{{.Values.day}}"] {
        assert_eq!(spark::unfilled_variable(&format!("s3://b/{variable}/")), Some(variable));
    }
    let filled = ["${env:DATE}", "${user.name}", "{{APP_ID}}", "$${DATE}", "$DATE", "${", "{{"];
    for text in filled.into_iter().chain([r#"{"a":{"b":1}}"#, r#"{{"a": 1}}"#, "{a,{b,c}}"]) {
        assert_eq!(spark::unfilled_variable(text), None, "{text}");
    }
    assert_eq!(spark::unescape("a$${B}$$c"), "a${B}$$c");
}

#[test]
fn text_on_one_line_has_the_same_words_and_breaks_only_in_quotes() {
    let pieces = ["", "a", " ", "\n", "\r\n", "\"", "'", "\\", "\\\n", "--b"];
    let mut texts = vec![String::new()];
    for _ in 0..5 {
        texts = texts.iter().flat_map(|text| pieces.map(|piece| text.clone() + piece)).collect();
    }
    for text in texts {
        let line = spark::on_one_line(&text);
        assert_eq!(spark::properties_in(&line), spark::properties_in(&text), "{text:?}");
        assert!(text.contains(['"', '\'']) || !line.contains(['\n', '\r']), "{text:?}");
        assert!(text.contains('\n') || line == text, "{text:?}");
    }
}

#[test]
fn a_property_written_as_an_option_reads_back_the_same() {
    let letters = ["", "a", " ", "\n", "\"", "'", "\\", "=", "#", "$", "--", "://", "\u{a0}"];
    for (a, b) in letters.iter().flat_map(|a| letters.map(|b| (a, b))) {
        for c in letters {
            let properties = vec![property("k", &format!("{a}{b}{c}")), property("next", "1")];
            let line = properties.iter().map(spark::conf_option).collect::<Vec<_>>().join(" ");
            assert_eq!(
                (spark::properties_in(&line), spark::syntax_error(&line)),
                (properties, None)
            );
        }
    }
    assert_eq!(spark::conf_option(&property("k", "2G")), "--conf k=2G");
    assert_eq!(spark::conf_option(&property("k", "a b")), r#"--conf "k=a b""#);
}

#[test]
fn the_files_in_s3_are_picked_out_of_a_list() {
    let jar = Use::Fetched("a jar");
    for (name, value, expected) in [
        (
            "--jars",
            "s3://a/1,local:///2,https://m/3, s3a://a/4",
            &[(jar, "s3://a/1"), (jar, "s3a://a/4")][..],
        ),
        ("spark.jars", "s3://a/1", &[(jar, "s3://a/1")]),
        ("--archives", "s3://a/x.tar.gz#env", &[(Use::Fetched("an archive"), "s3://a/x.tar.gz")]),
        ("spark.eventLog.dir", "s3a://a/#logs", &[(Use::EventLog, "s3a://a/#logs")]),
        ("spark.sql.warehouse.dir", "s3://a/w", &[(Use::Warehouse, "s3://a/w")]),
        ("--packages", "org.example:thing:1.0", &[]),
        (
            "k",
            "-Dout=s3://a/1,s3://a/2 -Din=s3://a/d=3",
            &[(Use::Output, "s3://a/1"), (Use::Output, "s3://a/2"), (Use::Unknown, "s3://a/d=3")],
        ),
        ("k", "--files s3://a/1 nots3://a/2", &[(Use::Unknown, "s3://a/1")]),
    ] {
        let property = property(name, value);
        let found: Vec<_> = property.places().iter().map(|it| (it.usage, it.uri())).collect();
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
fn a_misspelling_is_a_near_miss_and_a_real_property_is_not() {
    for (misspelt, meant) in [
        ("spark.executors.instances", "spark.executor.instances"),
        ("spark.executor.core", "spark.executor.cores"),
        ("spark.driver.memoryoverhead", "spark.driver.memoryOverhead"),
        ("spark.executor.memroy", "spark.executor.memory"),
    ] {
        assert_eq!(spark::near_miss(misspelt), Some(meant));
    }
    for real in [
        "spark.dynamicAllocation.minExecutors",
        "spark.dynamicAllocation.maxExecutors",
        "spark.driver.host",
        "spark.driver.port",
        "spark.jars.ivy",
        "spark.task.cpus",
        "spark.sql.ansi.enabled",
        "--jars",
    ] {
        assert_eq!(spark::near_miss(real), None, "{real}");
    }
}

#[test]
fn a_secret_is_told_from_a_reference_to_one() {
    const SECRET: &str = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-Ab12Cd";
    for (name, value, is_secret) in [
        ("spark.hadoop.javax.jdo.option.ConnectionPassword", "x", true),
        ("bind_password", "x", true),
        ("spark.hadoop.fs.s3a.secret.key", "x", true),
        ("--api-key", "x", true),
        ("spark.url", "jdbc:mysql://db/a?user=u&Password=x", true),
        ("spark.url", "postgres://user:x@db/a", true),
        ("spark.driver.extraJavaOptions", "-Djavax.net.ssl.trustStorePassword=x", true),
        ("spark.driver.extraJavaOptions", "-Xss4m -Daws.secretAccessKey=x -Da=b", true),
        ("--driver-java-options", "'-Dapi.token=x y'", true),
        ("--set", "db.pwd=x", true),
        ("spark.url", "https://example.org/a?b=c&api_key=x", true),
        ("spark.driver.extraJavaOptions", "-Daws.accessKeyId=x -Dauth.useToken=true", false),
        ("spark.driver.extraJavaOptions", &format!("-Ddb.password={SECRET}"), false),
        ("spark.db.secret", SECRET, false),
        ("spark.db.secret", &format!("{SECRET} hunter2"), true),
        ("spark.db.password", "${env:DB_PASSWORD}", false),
        ("spark.path", "s3://lake/token=7/", false),
        ("--secret", "s3://conf/db.json", false),
        ("--secret", "s3://conf/db.json hunter2", true),
        ("spark.password", "", false),
        ("spark.url", "postgres://user@db:5432/a", false),
        ("spark.kubernetes.driver.secretKeyRef.DB_PASSWORD", "db:password", false),
        ("spark.kubernetes.executor.secrets.db-secret", "/etc/db", false),
        ("spark.authenticate.secret.file", "/etc/secret", false),
    ] {
        assert_eq!(spark::is_secret(&property(name, value)), is_secret, "{name}={value}");
    }
}

#[test]
fn what_holds_many_secrets_is_named_once_and_briefly() {
    let argument = format!("--{}={}", "a".repeat(5000), "pwd=a;pwd=b;".repeat(400));
    let holders = spark::secrets("", &[argument]).into_iter().map(|it| it.holder.len());
    assert!(holders.sum::<usize>() < 400);
}

#[test]
fn a_secret_is_hidden_wherever_it_was_given() {
    for (line, arguments, text, redacted) in [
        ("--conf a.password=hunter2", &[][..], "bad a.password=hunter2", "bad a.password=[hidden]"),
        ("", &["--password", "two words"], "[two words]", "[[hidden]]"),
        ("", &["--user u --token=hunter2"], "u hunter2 hunter2", "u [hidden] [hidden]"),
        ("", &["s3://id:a/b@lake/c"], "s3://id:a/b@lake/c", "s3://[hidden]@lake/c"),
        ("--conf url=jdbc:a?password=hunter2&ssl=1", &[], "=hunter2&ssl=1", "=[hidden]&ssl=1"),
        ("--conf a.pwd=abc --conf b.pwd=abcdef", &[], "abcdef abc", "[hidden] [hidden]"),
        (r#"--conf "a.pwd=x\"y""#, &[], r#"x\"y or x"y"#, "[hidden] or [hidden]"),
        ("--conf a.pwd=hunter2 --conf b.pwd=den", &[], "hunter2", "[hidden]"),
        ("--conf 'k=-Da=b -Dc.secret=hunter2 -Dd=e'", &[], "b hunter2 e", "b [hidden] e"),
        ("--conf a.pwd= --class Main", &["plain"], "Main is plain", "Main is plain"),
    ] {
        let arguments: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        assert_eq!(spark::redact(text, &spark::secrets(line, &arguments)), redacted);
    }
}
