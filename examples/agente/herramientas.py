"""Las herramientas del asistente. Cada una llama al programa de gestión."""

from anthropic import beta_tool

from gestion import consultar, documento, enviar


@beta_tool
def buscar_parcelas(consulta: str, limite: int = 20) -> str:
    """Busca parcelas de viñedo y devuelve sus códigos.

    Args:
        consulta: Texto que se busca.
        limite: Número máximo de resultados.
    """
    return consultar("parcelas", q=consulta, limite=limite)


@beta_tool
def buscar_parcelas_por_variedad(variedad: str, limite: int = 20) -> str:
    """Busca parcelas por la variedad de uva plantada.

    Args:
        variedad: Texto que se busca.
        limite: Número máximo de resultados.
    """
    return consultar("parcelas", variedad=variedad, limite=limite)


@beta_tool
def buscar_parcelas_por_municipio(municipio: str, limite: int = 20) -> str:
    """Busca parcelas por el término municipal.

    Args:
        municipio: Texto que se busca.
        limite: Número máximo de resultados.
    """
    return consultar("parcelas", municipio=municipio, limite=limite)


@beta_tool
def buscar_parcelas_por_socio(socio: str, limite: int = 20) -> str:
    """Busca parcelas por el número del socio que las cultiva.

    Args:
        socio: Texto que se busca.
        limite: Número máximo de resultados.
    """
    return consultar("parcelas", socio=socio, limite=limite)


@beta_tool
def buscar_parcelas_por_suelo(suelo: str, limite: int = 20) -> str:
    """Busca parcelas por el tipo de suelo.

    Args:
        suelo: Texto que se busca.
        limite: Número máximo de resultados.
    """
    return consultar("parcelas", suelo=suelo, limite=limite)


@beta_tool
def buscar_parcelas_por_poligono(poligono: str, limite: int = 20) -> str:
    """Busca parcelas por el polígono del catastro.

    Args:
        poligono: Texto que se busca.
        limite: Número máximo de resultados.
    """
    return consultar("parcelas", poligono=poligono, limite=limite)


@beta_tool
def ver_parcela(parcela: str) -> str:
    """Muestra los datos de una parcela.

    Args:
        parcela: Código de la parcela, como P-0412.
    """
    return consultar(f"parcelas/{parcela}")


@beta_tool
def ver_parcela_riegos(parcela: str, campana: int) -> str:
    """Muestra los riegos, con fecha y litros por cepa.

    Args:
        parcela: Código de la parcela, como P-0412.
        campana: Año de la campaña.
    """
    return consultar(f"parcelas/{parcela}/riegos", campana=campana)


@beta_tool
def ver_parcela_tratamientos(parcela: str, campana: int) -> str:
    """Muestra los fitosanitarios aplicados y su plazo de seguridad.

    Args:
        parcela: Código de la parcela, como P-0412.
        campana: Año de la campaña.
    """
    return consultar(f"parcelas/{parcela}/tratamientos", campana=campana)


@beta_tool
def ver_parcela_abonados(parcela: str, campana: int) -> str:
    """Muestra los abonos aportados y su dosis.

    Args:
        parcela: Código de la parcela, como P-0412.
        campana: Año de la campaña.
    """
    return consultar(f"parcelas/{parcela}/abonados", campana=campana)


@beta_tool
def ver_parcela_cosechas(parcela: str, campana: int) -> str:
    """Muestra los kilos entregados y su grado.

    Args:
        parcela: Código de la parcela, como P-0412.
        campana: Año de la campaña.
    """
    return consultar(f"parcelas/{parcela}/cosechas", campana=campana)


@beta_tool
def ver_parcela_maduracion(parcela: str, campana: int) -> str:
    """Muestra los muestreos de azúcar y acidez de la uva.

    Args:
        parcela: Código de la parcela, como P-0412.
        campana: Año de la campaña.
    """
    return consultar(f"parcelas/{parcela}/maduracion", campana=campana)


@beta_tool
def ver_deposito(deposito: int) -> str:
    """Muestra el contenido y el estado de un depósito.

    Args:
        deposito: Número pintado en el depósito.
    """
    return consultar(f"depositos/{deposito}")


@beta_tool
def ver_deposito_temperatura(deposito: int, dias: int = 7) -> str:
    """Muestra las lecturas de la sonda, hora a hora.

    Args:
        deposito: Número pintado en el depósito.
        dias: Cuántos días hacia atrás.
    """
    return consultar(f"depositos/{deposito}/temperatura", dias=dias)


@beta_tool
def ver_deposito_densidad(deposito: int, dias: int = 7) -> str:
    """Muestra la densidad diaria, que indica si la fermentación avanza.

    Args:
        deposito: Número pintado en el depósito.
        dias: Cuántos días hacia atrás.
    """
    return consultar(f"depositos/{deposito}/densidad", dias=dias)


@beta_tool
def ver_deposito_trasiegos(deposito: int, dias: int = 7) -> str:
    """Muestra las entradas y salidas de vino.

    Args:
        deposito: Número pintado en el depósito.
        dias: Cuántos días hacia atrás.
    """
    return consultar(f"depositos/{deposito}/trasiegos", dias=dias)


@beta_tool
def ver_deposito_analiticas(deposito: int, dias: int = 7) -> str:
    """Muestra los análisis de alcohol, sulfuroso y acidez volátil.

    Args:
        deposito: Número pintado en el depósito.
        dias: Cuántos días hacia atrás.
    """
    return consultar(f"depositos/{deposito}/analiticas", dias=dias)


@beta_tool
def buscar_pedidos_por_cliente(cliente: str, limite: int = 20) -> str:
    """Busca pedidos por cliente y devuelve su número e importe.

    Args:
        cliente: Nombre o NIF.
        limite: Número máximo de resultados.
    """
    return consultar("pedidos", cliente=cliente, limite=limite)


@beta_tool
def buscar_pedidos_por_vino(vino: str, limite: int = 20) -> str:
    """Busca pedidos por vino y devuelve su número e importe.

    Args:
        vino: Referencia del catálogo.
        limite: Número máximo de resultados.
    """
    return consultar("pedidos", vino=vino, limite=limite)


@beta_tool
def buscar_pedidos_por_estado(estado: str, limite: int = 20) -> str:
    """Busca pedidos por estado y devuelve su número e importe.

    Args:
        estado: Pendiente, enviado o cobrado.
        limite: Número máximo de resultados.
    """
    return consultar("pedidos", estado=estado, limite=limite)


@beta_tool
def buscar_pedidos_por_fecha(fecha: str, limite: int = 20) -> str:
    """Busca pedidos por fecha y devuelve su número e importe.

    Args:
        fecha: Día, como 2026-03-31.
        limite: Número máximo de resultados.
    """
    return consultar("pedidos", fecha=fecha, limite=limite)


@beta_tool
def anotar_riego(parcela: str, fecha: str, detalle: str) -> str:
    """Anota un riego en el cuaderno de campo de una parcela.

    Args:
        parcela: Código de la parcela, como P-0412.
        fecha: Día de la labor, como 2026-03-31.
        detalle: Qué se hizo, con productos y cantidades.
    """
    return enviar("cuaderno/riego", parcela=parcela, fecha=fecha, detalle=detalle)


@beta_tool
def anotar_poda(parcela: str, fecha: str, detalle: str) -> str:
    """Anota una poda en el cuaderno de campo de una parcela.

    Args:
        parcela: Código de la parcela, como P-0412.
        fecha: Día de la labor, como 2026-03-31.
        detalle: Qué se hizo, con productos y cantidades.
    """
    return enviar("cuaderno/poda", parcela=parcela, fecha=fecha, detalle=detalle)


@beta_tool
def anotar_abonado(parcela: str, fecha: str, detalle: str) -> str:
    """Anota un abonado en el cuaderno de campo de una parcela.

    Args:
        parcela: Código de la parcela, como P-0412.
        fecha: Día de la labor, como 2026-03-31.
        detalle: Qué se hizo, con productos y cantidades.
    """
    return enviar("cuaderno/abonado", parcela=parcela, fecha=fecha, detalle=detalle)


@beta_tool
def anotar_tratamiento(parcela: str, fecha: str, detalle: str) -> str:
    """Anota un tratamiento en el cuaderno de campo de una parcela.

    Args:
        parcela: Código de la parcela, como P-0412.
        fecha: Día de la labor, como 2026-03-31.
        detalle: Qué se hizo, con productos y cantidades.
    """
    return enviar("cuaderno/tratamiento", parcela=parcela, fecha=fecha, detalle=detalle)


@beta_tool
def anotar_vendimia(parcela: str, fecha: str, detalle: str) -> str:
    """Anota una vendimia en el cuaderno de campo de una parcela.

    Args:
        parcela: Código de la parcela, como P-0412.
        fecha: Día de la labor, como 2026-03-31.
        detalle: Qué se hizo, con productos y cantidades.
    """
    return enviar("cuaderno/vendimia", parcela=parcela, fecha=fecha, detalle=detalle)


@beta_tool
def calcular_ventas_tienda(desde: str, hasta: str) -> str:
    """Calcula lo facturado a través de la tienda de la bodega entre dos fechas, sin IVA.

    Args:
        desde: Primer día, como 2026-01-01.
        hasta: Último día, incluido.
    """
    return consultar("ventas/tienda", desde=desde, hasta=hasta)


@beta_tool
def calcular_ventas_hosteleria(desde: str, hasta: str) -> str:
    """Calcula lo facturado a través de bares y restaurantes entre dos fechas, sin IVA.

    Args:
        desde: Primer día, como 2026-01-01.
        hasta: Último día, incluido.
    """
    return consultar("ventas/hosteleria", desde=desde, hasta=hasta)


@beta_tool
def calcular_ventas_exportacion(desde: str, hasta: str) -> str:
    """Calcula lo facturado a través de los importadores de otros países entre dos fechas, sin IVA.

    Args:
        desde: Primer día, como 2026-01-01.
        hasta: Último día, incluido.
    """
    return consultar("ventas/exportacion", desde=desde, hasta=hasta)


@beta_tool
def calcular_ventas_web(desde: str, hasta: str) -> str:
    """Calcula lo facturado a través de la venta por internet entre dos fechas, sin IVA.

    Args:
        desde: Primer día, como 2026-01-01.
        hasta: Último día, incluido.
    """
    return consultar("ventas/web", desde=desde, hasta=hasta)


@beta_tool
def contar_botellas(modelo: str = "") -> str:
    """Cuenta las existencias de botellas sin usar en el almacén.

    Args:
        modelo: Modelo o formato. Vacío para contarlos todos.
    """
    return consultar("almacen/botellas", modelo=modelo)


@beta_tool
def contar_corchos(modelo: str = "") -> str:
    """Cuenta las existencias de corchos sin usar en el almacén.

    Args:
        modelo: Modelo o formato. Vacío para contarlos todos.
    """
    return consultar("almacen/corchos", modelo=modelo)


@beta_tool
def contar_etiquetas(modelo: str = "") -> str:
    """Cuenta las existencias de etiquetas sin usar en el almacén.

    Args:
        modelo: Modelo o formato. Vacío para contarlos todos.
    """
    return consultar("almacen/etiquetas", modelo=modelo)


@beta_tool
def contar_cajas(modelo: str = "") -> str:
    """Cuenta las existencias de cajas sin usar en el almacén.

    Args:
        modelo: Modelo o formato. Vacío para contarlos todos.
    """
    return consultar("almacen/cajas", modelo=modelo)


@beta_tool
def contar_barricas(modelo: str = "") -> str:
    """Cuenta las existencias de barricas sin usar en el almacén.

    Args:
        modelo: Modelo o formato. Vacío para contarlos todos.
    """
    return consultar("almacen/barricas", modelo=modelo)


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
    buscar_parcelas, buscar_parcelas_por_variedad, buscar_parcelas_por_municipio, buscar_parcelas_por_socio,
    buscar_parcelas_por_suelo, buscar_parcelas_por_poligono, ver_parcela, ver_parcela_riegos,
    ver_parcela_tratamientos, ver_parcela_abonados, ver_parcela_cosechas, ver_parcela_maduracion,
    ver_deposito, ver_deposito_temperatura, ver_deposito_densidad, ver_deposito_trasiegos,
    ver_deposito_analiticas, buscar_pedidos_por_cliente, buscar_pedidos_por_vino, buscar_pedidos_por_estado,
    buscar_pedidos_por_fecha, anotar_riego, anotar_poda, anotar_abonado, anotar_tratamiento, anotar_vendimia,
    calcular_ventas_tienda, calcular_ventas_hosteleria, calcular_ventas_exportacion, calcular_ventas_web,
    contar_botellas, contar_corchos, contar_etiquetas, contar_cajas, contar_barricas, crear_pedido,
    cancelar_pedido, avisar_socio, prevision_tiempo, leer_archivo,
]
