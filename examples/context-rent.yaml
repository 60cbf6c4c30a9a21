version: 1
client: support
agents:
  support:
    model: claude-opus-4-5
    system: [AGENTS.md, docs/index.md]
    tools: [tools.json]
