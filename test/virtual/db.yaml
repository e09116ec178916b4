{apiVersion: example.com/v1, kind: Database, metadata: {name: a}, status: {phase: Serving}}
