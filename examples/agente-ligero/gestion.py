"""Acceso al programa de gestión de la cooperativa y a su documentación."""

import os
from pathlib import Path

import httpx

CARPETA = Path(__file__).resolve().parent


def consultar(recurso: str, **filtros) -> str:
    return httpx.get(f"{os.environ['GESTION_URL']}/{recurso}", params=filtros).raise_for_status().text


def enviar(recurso: str, **datos) -> str:
    return httpx.post(f"{os.environ['GESTION_URL']}/{recurso}", json=datos).raise_for_status().text


def documento(ruta: str) -> str:
    """Los protocolos están en el programa de gestión, y el resto en esta carpeta."""
    archivo = (CARPETA / ruta).resolve()
    if archivo.suffix != ".md" or not archivo.is_relative_to(CARPETA):
        raise ValueError(f"{ruta} no es un documento de la cooperativa")
    if ruta.startswith("protocolos/"):
        return consultar(ruta)
    return archivo.read_text(encoding="utf-8")
