broken: false
