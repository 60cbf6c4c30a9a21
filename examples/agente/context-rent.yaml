version: 1
client: bodega
agents:
  bodega:
    model: claude-opus-4-5
    system: [sistema.md, indice.md]
    tools: [herramientas.py]
