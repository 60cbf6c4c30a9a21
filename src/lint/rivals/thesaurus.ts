// Each line holds words of one meaning, and its first word stands for all of them. Accents and endings do not matter.

export const ACTIONS = `
get read reader retrieve fetch show view describe inspect load lookup extract scrape obtener obtiene leer lee mostrar muestra obter ler lire obtenir lesen abrufen 获取 读取 查看 取得 조회 가져오기
list enumerate ls listar lista lister 列出 列表 一覧 목록
search find query grep discover locate buscar busca busqueda consultar consulta encontrar encuentra pesquisar rechercher chercher suchen suche 搜索 查询 查找 检索 検索 검색
create creation add new make insert post register submit generate draft compose crear crea anadir agregar agrega generar genera criar creer erstellen 创建 新建 添加 新增 生成 作成 追加 생성 추가
update edit modify change patch set replace amend actualizar actualiza editar edita modificar modifica cambiar atualizar modifier 更新 修改 编辑 変更 編集 수정 변경
write writer save store overwrite remember persist escribir escribe redactar guardar guarda ecrire schreiben 写入 保存 编写 저장 작성
delete remove erase destroy forget drop eliminar elimina borrar borra excluir supprimer loschen 删除 移除 削除 삭제
move rename mover renombrar 移动 重命名 移動 이동
copy duplicate copiar 复制 コピー 복사
run execute exec evaluate eval invoke ejecutar ejecuta executar 执行 运行 実行 실행
stop kill terminate abort cancel detener cancelar 停止 取消 终止 취소 중지
open start begin launch abrir iniciar 打开 启动
restart reboot relaunch reiniciar 重启
book reserve schedule agendar reservar reserva 预订 予約 예약
send notify enviar envia envoyer senden 发送 送信 전송
navigate goto go visit navegar 导航 访问
click tap 点击 クリック 클릭
fill type 填写 输入 入力 입력
select choose pick switch seleccionar 选择 選択 선택
check validate verify validation verification scan validar verificar comprobar 验证 检查 検証 검증
convert transform convertir 转换 変換 변환
translate translation localize i18n traducir traduce 翻译 翻訳 번역
calculate compute calcular 计算 計算 계산
summarize summarise summary resumir resumen 总结 要約 요약
close quit cerrar 关闭
track trace rastrear 跟踪 追跡 추적
refund reimburse reembolsar 退款 返金 환불
reply respond response answer responder 回复
review audit auditor critique assess revisar revisa revision revisor auditar revue 审查 评审 レビュー 리뷰
debug debugger troubleshoot diagnose diagnosis diagnostic depurar diagnosticar 调试 デバッグ 디버깅
fix fixer repair solve corregir arreglar 修复 修正
plan planner planificar planificacion 规划 计划 計画 계획
test tester qa tdd prueba probar 测试 テスト 테스트
refactor simplify cleanup refactorizar 重构 リファクタリング 리팩토링
optimize optimise performance perf optimizar rendimiento 优化 性能 最適化 최적화
analyze analyse analysis analyst analizar analisis 分析 분석
research investigate investigar investigacion 研究 调研 調査
implement implementar 实现 実装 구현
deploy desplegar 部署 デプロイ 배포
release publish publicar 发布 リリース
${'hover drag press scroll swipe resize wait crawl merge fork push pull clone approve reject install uninstall enable disable archive restore reset clear assign resolve lock unlock pause resume import export upload download append apply count compare connect disconnect encode decode migrate design explain'.replaceAll(' ', '\n')}`;

/** Actions that can serve one request. */
export const KIN = `
get list search check track
create write append apply
update write append apply
run search
open create navigate run
click press
fill send press
review check analyze
debug fix
research search analyze
plan design`;

export const THINGS = `
file archivo fichero arquivo fichier datei 文件 ファイル 파일
directory folder dir directorio carpeta 文件夹 目录 フォルダ 폴더
repository repo repositorio 仓库 リポジトリ 저장소
issue ticket case incidencia 工单 チケット 이슈
comment comentario 评论 コメント 댓글
message msg email mail mensaje 消息 メッセージ 메시지 correo 邮件 メール 이메일
user usuario 用户 ユーザー 사용자
customer cliente 客户 顧客 고객
order pedido 订单 注文 주문
product producto 商品 产品 製品 상품
invoice factura 发票 請求書
app application
quote price ticker 行情 报价
history historical 历史
log logcat console 日志
shipment shipping delivery parcel 物流 配送 배송
stock inventory inventario 库存 股票 在庫 재고
coupon discount voucher descuento
task todo tarea 任务 タスク 작업
event meeting evento 日程 予定 일정
document doc documentation documento 文档 ドキュメント 文書 문서
database db 数据库 データベース 데이터베이스
table tabla 数据表 テーブル 테이블
schema structure esquema
image picture photo imagen 图片 画像 이미지
news noticia 新闻 ニュース 뉴스
web internet online 互联网 网络 ウェブ 웹
url webpage website uri 网页 网址
page pagina 页面 ページ 페이지
screenshot captura 截图
script javascript js
command cmd shell terminal comando 命令 コマンド
place location poi venue lugar 地点 場所 장소
direction route ruta 路线 経路
weather forecast clima 天气 天気 날씨
memory memoria 记忆 記憶
info information metadata detail stat 信息 详情 情報 정보
config configuration setting 配置 設定 설정
multiple many batch bulk multi varios 批量 複数
code codebase codigo 代码 コード 코드
bug error defect crash failure 错误 バグ 버그
spec specification prd requirement especificacion 需求
security secure vulnerability owasp seguridad securite sicherheit 安全 セキュリティ 보안
architecture architect arquitectura arquitecto 架构
accessibility a11y wcag
frontend ui ux
competitor competitive competition
dependency dep dependencia
ci cicd
presentation slide pptx powerpoint
spreadsheet xlsx excel
kubernetes k8s
postgres postgresql pg`;

/** Phrases that stand for one word. */
export const PHRASES: Readonly<Record<string, string>> = {
  'pull request': 'pr',
  'merge request': 'pr',
  'test driven': 'tdd',
  'machine learning': 'ml',
  'end to end': 'e2e',
  'issue refund': 'refund',
  'look up': 'lookup',
  'looks up': 'lookup',
  'root cause': 'debug',
  'release note': 'changelog',
};

/** Words that say nothing about the job. */
export const FILLERS = `a an the of to in on at by for from with and or as is are be it its this that these their your you can will all any each into through
using use used via based given specific specified existing current single one tool mcp perform process take handle do when if not only about also
such than then them which has have provided result available optional optionally more out up whether whenever should must how what e g etc
ask want need mention say trigger invoke help proactively expert specialist pro agent subagent skill comprehensive including
engineer developer dev master senior pattern best practice guideline guide strategy advanced modern management manager helper assistant example
el la los las un una de del en por para con y o al su sus que se es lo cuando le les des du et pour der die das und fur mit von 的 を の に する`;

/** In a name these give the form of the answer or praise the tool, and leave the job as it is. */
export const FORMS =
  'text txt content markdown html json raw full complete entire completo completa complet komplett plain data option copy advanced simple safe smart fast quick ai';

/** The same job on two of these is two jobs. */
export const PRODUCTS = `python javascript typescript java kotlin swift golang rust ruby php dotnet react vue angular svelte nextjs flutter android ios
django fastapi rails laravel postgres mysql sqlite mssql oracle mongodb redis elasticsearch docker kubernetes terraform aws azure gcp vercel
cloudflare github gitlab bitbucket jira linear trello asana todoist slack discord notion obsidian confluence figma pdf docx xlsx pptx youtube`;

/** Places that belong to no product: two vendors that work there compete. */
export const COMMONS = 'browser element selector web url place weather sql time';
