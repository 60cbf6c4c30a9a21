"""Las herramientas del asistente. Cada una llama al programa de gestión."""

from typing import Literal

from anthropic import beta_tool

from gestion import consultar, documento, enviar


@beta_tool
def buscar_parcelas(
    consulta: str,
    por: Literal["general", "variedad", "municipio", "socio", "suelo", "poligono"] = "general",
    limite: int = 20,
) -> str:
    """Busca parcelas de viñedo y devuelve sus códigos.
    - variedad: Busca parcelas por la variedad de uva plantada.
    - municipio: Busca parcelas por el término municipal.
    - socio: Busca parcelas por el número del socio que las cultiva.
    - suelo: Busca parcelas por el tipo de suelo.
    - poligono: Busca parcelas por el polígono del catastro.

    Args:
        consulta: Texto que se busca.
        limite: Número máximo de resultados.
    """
    return consultar("parcelas", limite=limite, **{"q" if por == "general" else por: consulta})


@beta_tool
def ver_parcela(
    parcela: str,
    tipo: Literal["general", "riegos", "tratamientos", "abonados", "cosechas", "maduracion"] = "general",
    campana: int | None = None,
) -> str:
    """Muestra los datos de una parcela.
    - riegos: Muestra los riegos, con fecha y litros por cepa.
    - tratamientos: Muestra los fitosanitarios aplicados y su plazo de seguridad.
    - abonados: Muestra los abonos aportados y su dosis.
    - cosechas: Muestra los kilos entregados y su grado.
    - maduracion: Muestra los muestreos de azúcar y acidez de la uva.

    Args:
        parcela: Código de la parcela, como P-0412.
        campana: Año de la campaña. Obligatorio con riegos, tratamientos, abonados, cosechas, maduracion.
    """
    if tipo == "general":
        return consultar(f"parcelas/{parcela}")
    if campana is None:
        raise ValueError(f"Falta la campaña, que es obligatoria con {tipo}.")
    return consultar(f"parcelas/{parcela}/{tipo}", campana=campana)


@beta_tool
def ver_deposito(
    deposito: int,
    tipo: Literal["general", "temperatura", "densidad", "trasiegos", "analiticas"] = "general",
    dias: int = 7,
) -> str:
    """Muestra el contenido y el estado de un depósito.
    - temperatura: Muestra las lecturas de la sonda, hora a hora.
    - densidad: Muestra la densidad diaria, que indica si la fermentación avanza.
    - trasiegos: Muestra las entradas y salidas de vino.
    - analiticas: Muestra los análisis de alcohol, sulfuroso y acidez volátil.

    Args:
        deposito: Número pintado en el depósito.
        dias: Cuántos días hacia atrás. Solo con temperatura, densidad, trasiegos, analiticas.
    """
    if tipo == "general":
        return consultar(f"depositos/{deposito}")
    return consultar(f"depositos/{deposito}/{tipo}", dias=dias)


@beta_tool
def buscar_pedidos(por: Literal["cliente", "vino", "estado", "fecha"], valor: str, limite: int = 20) -> str:
    """Busca pedidos por <cliente|vino|estado|fecha> y devuelve su número e importe.

    Args:
        valor: cliente: Nombre o NIF. vino: Referencia del catálogo. estado: Pendiente, enviado o cobrado. fecha: Día, como 2026-03-31.
        limite: Número máximo de resultados.
    """
    return consultar("pedidos", limite=limite, **{por: valor})


@beta_tool
def anotar(tipo: Literal["riego", "poda", "abonado", "tratamiento", "vendimia"], parcela: str, fecha: str, detalle: str) -> str:
    """Anota <tipo> en el cuaderno de campo de una parcela.

    Args:
        parcela: Código de la parcela, como P-0412.
        fecha: Día de la labor, como 2026-03-31.
        detalle: Qué se hizo, con productos y cantidades.
    """
    return enviar(f"cuaderno/{tipo}", parcela=parcela, fecha=fecha, detalle=detalle)


@beta_tool
def calcular_ventas(tipo: Literal["tienda", "hosteleria", "exportacion", "web"], desde: str, hasta: str) -> str:
    """Calcula lo facturado a través de <tipo> entre dos fechas, sin IVA.
    - tienda: la tienda de la bodega
    - hosteleria: bares y restaurantes
    - exportacion: los importadores de otros países
    - web: la venta por internet

    Args:
        desde: Primer día, como 2026-01-01.
        hasta: Último día, incluido.
    """
    return consultar(f"ventas/{tipo}", desde=desde, hasta=hasta)


@beta_tool
def contar(tipo: Literal["botellas", "corchos", "etiquetas", "cajas", "barricas"], modelo: str = "") -> str:
    """Cuenta las existencias de <tipo> sin usar en el almacén.

    Args:
        modelo: Modelo o formato. Vacío para contarlos todos.
    """
    return consultar(f"almacen/{tipo}", modelo=modelo)


@beta_tool
def crear_pedido(cliente: str, vino: str, cajas: int) -> str:
    """Crea un pedido de vino y devuelve su número.

    Args:
        cliente: NIF del cliente.
        vino: Referencia del catálogo.
        cajas: Cajas de seis botellas.
    """
    return enviar("pedidos", cliente=cliente, vino=vino, cajas=cajas)


@beta_tool
def cancelar_pedido(pedido: int) -> str:
    """Cancela un pedido que aún no se ha enviado. No se puede deshacer.

    Args:
        pedido: Número del pedido.
    """
    return enviar(f"pedidos/{pedido}/cancelacion")


@beta_tool
def avisar_socio(socio: int, mensaje: str) -> str:
    """Envía un SMS a un socio de la cooperativa.

    Args:
        socio: Número del socio.
        mensaje: Hasta 160 caracteres.
    """
    return enviar("avisos", socio=socio, mensaje=mensaje)


@beta_tool
def prevision_tiempo(municipio: str) -> str:
    """Da la lluvia, el viento y el riesgo de helada de los próximos cinco días.

    Args:
        municipio: Nombre del municipio.
    """
    return consultar("tiempo", municipio=municipio)


@beta_tool
def leer_archivo(ruta: str) -> str:
    """Lee un archivo de la documentación de la cooperativa.

    Args:
        ruta: Ruta relativa, como protocolos/oidio.md.
    """
    return documento(ruta)


HERRAMIENTAS = [
    buscar_parcelas, ver_parcela, ver_deposito, buscar_pedidos, anotar, calcular_ventas, contar, crear_pedido,
    cancelar_pedido, avisar_socio, prevision_tiempo, leer_archivo,
]
