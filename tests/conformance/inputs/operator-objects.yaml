# Two kinds of an invented operator. They hold the values that a careless copy changes: large whole
# numbers, text that looks like a number, false, an empty map, and keys with dots.
apiVersion: streams.example.org/v1
kind: Broker
metadata:
  name: events
  labels: {tier: ingest}
spec:
  protocol: "2.10"
  nodes: 3
  monitoring: {}
  ports:
    - {number: 5671, encrypted: true}
    - {number: 5672, encrypted: false}
---
apiVersion: streams.example.org/v1
kind: Stream
metadata:
  name: clicks
  labels: {streams.example.org/broker: events}
spec:
  limits:
    max.age.ms: 2592000000
    max.bytes: 5000000000
