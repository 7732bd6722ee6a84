version: 1
shape: {sphere: 0.1}
