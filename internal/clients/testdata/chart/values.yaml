broken: false

migration: "true"
