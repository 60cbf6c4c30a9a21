version: 1
sources: [server.mjs]
