// A server made with the official SDK: node sdkServer.mjs serve|reject (what to do with an old handshake)
import process from 'node:process';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createNotesServer } from './notesServer.mjs';

serveStdio(createNotesServer, { legacy: process.argv[2] });
