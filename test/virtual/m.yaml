apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
      - name: main
        image: acme/web:1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: create
spec:
  ttlSecondsAfterFinished: 0
