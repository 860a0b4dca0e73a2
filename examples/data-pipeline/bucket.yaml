# The landing bucket once it is Ready. `plan` and `render` run no other function, so give them this.
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  name: orders-x7k2p
  labels:
    crossplane.io/composite: orders
  annotations:
    crossplane.io/composition-resource-name: landing-bucket
    crossplane.io/external-name: sales-orders-landing
spec:
  deletionPolicy: Orphan
  forProvider:
    locationConstraint: eu-west-1
status:
  atProvider:
    arn: arn:aws:s3:::sales-orders-landing
  conditions:
  - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2024-01-01T00:00:00Z"}
