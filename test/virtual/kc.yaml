apiVersion: v1
kind: Config
current-context: ci
contexts:
- name: ci
  context: {cluster: ci, user: ci}
clusters:
- name: ci
  cluster:
    server: https://127.0.0.1:1
users:
- name: ci
  user:
    token: hunter2a
- name: ci
  user:
    token: hunter2b
