"""Runs the nightly ETL on EMR on EKS, as the SparkRole in claim.yaml.

The role, the virtual cluster and the place for logs all come from that claim's status. Give it to Airflow once
the claim is Ready, and again if its `logs` change:

    airflow variables set sales_etl_role \\
      "$(kubectl get sparkrole etl --namespace sales --output jsonpath='{.status}')"

The connection `aws_default` names the region, and may start, describe and cancel job runs.
"""

from datetime import UTC, datetime

from airflow.providers.amazon.aws.operators.emr import EmrContainerOperator
from airflow.sdk import DAG

with DAG(
    "sales_etl",
    schedule="0 2 * * *",
    start_date=datetime(2026, 1, 1, tzinfo=UTC),
    # So that monitoringConfiguration stays a structure.
    render_template_as_native_obj=True,
):
    EmrContainerOperator(
        task_id="etl",
        name="sales-etl",
        execution_role_arn="{{ var.json.sales_etl_role.roleArn }}",
        virtual_cluster_id="{{ var.json.sales_etl_role.virtualClusterId }}",
        configuration_overrides={"monitoringConfiguration": "{{ var.json.sales_etl_role.monitoringConfiguration }}"},
        release_label="emr-7.14.0-latest",
        job_driver={
            "sparkSubmitJobDriver": {
                "entryPoint": "s3://sales-jobs/etl/main.py",
                "entryPointArguments": ["--date={{ ds }}"],
            }
        },
    )
