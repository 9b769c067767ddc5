Content-Length: 75

{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}Content-Length: 33
Content-Type: x

{"jsonrpc":"2.0","method":"exit"}