package project

// Lab is the real cloud of test/lab. Only a command under `test/lab/lab run` can reach it.
var Lab = Cloud{AuthURL: "http://10.77.0.10:5000/v3", Admin: "admin", Password: "lab"}
