/** Each line holds words of one meaning, and its first word stands for all of them. */
export const ACTIONS = `
get read retrieve fetch show view describe inspect load lookup check extract scrape obtener obtiene leer lee consultar consulta mostrar muestra 获取 读取 查看 取得 読み 조회 읽 가져
list enumerate ls listar lista 列出 一覧 목록
search find query grep discover locate buscar busca encontrar encuentra 搜索 查询 查找 检索 搜 検索 검색 찾
create add new make insert post open start begin register submit crear crea añadir añade agregar agrega abrir 创建 新建 添加 新增 作成 追加 생성 추가
update edit modify change patch set replace amend actualizar actualiza editar edita modificar modifica cambiar cambia 更新 修改 编辑 変更 編集 수정 변경
write save store overwrite remember persist escribir escribe guardar guarda 写入 保存 書き 저장
delete remove erase destroy forget rm eliminar elimina borrar borra 删除 移除 削除 삭제
move rename mover mueve renombrar 移动 重命名 移動 이동
copy duplicate copiar copia 复制 コピー 복사
run execute exec evaluate eval invoke ejecutar ejecuta 执行 运行 実行 실행
stop kill terminate abort cancel detener cancelar cancela 停止 取消 终止 キャンセル 취소 중지
send notify enviar envía 发送 送信 전송 보내
navigate goto go visit navegar navega 导航 访问
click tap clic 点击 クリック 클릭
fill type rellenar rellena 填写 入力 입력
select choose pick seleccionar selecciona 选择 選択 선택
validate verify validar valida verificar verifica 验证 検証 검증
convert transform convertir convierte 转换 変換 변환
translate traducir traduce 翻译 翻訳 번역
calculate compute calcular calcula 计算 計算 계산
summarise summarize resumir 总结 要約 요약
upload subir sube 上传 アップロード 업로드
download descargar descarga 下载 ダウンロード 다운로드
close quit cerrar cierra 关闭 閉じ 닫
track trace rastrear 跟踪 追跡 추적
refund reimburse reembolsar reembolsa 退款 返金 환불
${'hover drag press scroll resize wait crawl merge fork push pull clone approve reject publish install uninstall enable disable archive restore reset clear assign resolve reply lock unlock pause resume import export append apply count compare'.replaceAll(' ', '\n')}`;

export const OBJECTS = `
file archivo fichero 文件 ファイル 파일
directory folder dir directorio carpeta 文件夹 目录 フォルダ ディレクトリ 폴더 디렉터리
repository repo repositorio 仓库 リポジトリ 저장소
issue ticket case incidencia 工单 チケット 이슈 티켓
comment note comentario nota 评论 コメント 댓글
message msg mensaje 消息 メッセージ 메시지
email mail correo 邮件 メール 이메일
channel canal 频道 チャンネル 채널
user usuario 用户 ユーザー 사용자
customer cliente 客户 顧客 고객
order pedido 订单 注文 주문
product producto 商品 产品 製品 상품
invoice factura 发票 請求書 청구서
shipment shipping delivery parcel paquete 物流 配送 배송
stock inventory inventario 库存 在庫 재고
coupon discount voucher cupón descuento 优惠券 クーポン 쿠폰
task todo tarea 任务 タスク 작업
event meeting evento 日程 予定 일정
document doc documentation documento 文档 ドキュメント 文書 문서
database db 数据库 データベース 데이터베이스
table tabla 数据表 テーブル 테이블
schema structure column esquema
image picture photo imagen 图片 画像 이미지
video vídeo 视频 動画 동영상
news noticia 新闻 ニュース 뉴스
web internet online 互联网 联网 网络 ウェブ 웹
url webpage website uri 网页 网址
page página 页面 ページ 페이지
browser navegador 浏览器 ブラウザ 브라우저
screenshot captura 截图 スクリーンショット 스크린샷
script javascript js
command cmd shell terminal comando 命令 コマンド 명령
place location poi business venue nearby lugar 地点 周边 場所 장소
coordinate latitude longitude coordenada 经纬度 坐标 座標 좌표
geocode geocoding geo
address dirección 地址 住所 주소
direction route ruta 路径规划 路线 経路 경로
distance distancia 距离 距離 거리
weather forecast clima 天气 天気 날씨
memory memoria 记忆 記憶 기억
info information metadata stat 信息 情報 정보
config configuration setting configuración 配置 設定 설정
multiple many batch bulk multi varios 批量 複数 여러
text texto 文本 テキスト 텍스트
${'element selector filesystem desktop local server client sql code account project time search'.replaceAll(' ', '\n')}`;

/** Words that say nothing about the job. */
export const FILLERS = `a an the of to in on at by for from with and or as is are be it its this that these their your you can will all any each into
using use used via based given specific specified existing current single one tool api mcp perform take handle do when if not only about also
such than then them which has have provided detail detailed result available optional optionally more out up whether
el la los las un una de del en por para con y o al su sus que se es lo`;

/** Words for the form of an answer, which leave the job as it is. */
export const FORMS = 'text content markdown json raw size full plain data info option value item block';

/** Parameters that let a listing stand in for a search. */
export const FILTERS = 'search filter status state label keyword';

/** Places that belong to no product: two vendors that work there compete. */
export const COMMONS = {
  browser: 'browser element selector screenshot click',
  web: 'web url',
  world: 'place coordinate direction geocode weather',
};
