"""El asistente de una cooperativa vinícola. Uso: python agente.py "¿Qué vino hay en el depósito 12?" """

import sys

from anthropic import Anthropic

from gestion import documento
from herramientas import HERRAMIENTAS

respuesta = Anthropic().beta.messages.tool_runner(
    model="claude-opus-4-5",
    max_tokens=1024,
    system=documento("sistema.md") + "\n" + documento("indice.md"),
    tools=HERRAMIENTAS,
    messages=[{"role": "user", "content": sys.argv[1]}],
).until_done()
print("".join(bloque.text for bloque in respuesta.content if bloque.type == "text"))
