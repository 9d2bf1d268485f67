"""Word lists written for this product. An underscore joins the words of a phrase.

Texts' languages are not detected, so a list leaves out foreign words that are also English ones, such as "die".
"""

ARTICLES = "a an the my our your his her their its this that these those some any"

# Words whose presence or absence does not change what is asked.
FILLERS = """
i me we us you he she it they them him myself yourself itself ourselves someone somebody anyone anybody something
anything mine s am is are was were be been being do does did done doing have has had having can could may might must
shall should will would able what which who whom whose when where why how whether if then so as because since but
also just only even still yet ever already really very quite too actually exactly basically currently now there here
please pls plz hi hello hey dear thanks thank regards kindly help anymore again such while though all each every own
of in on at by for to from with about into onto over under up down out off through via per than within upon during
and or vs versus between & instead_of rather_than or_not why_not if_not if_no or_no not_only
no_matter no_idea not_sure as_well
get gets got getting go goes going make makes making take takes use using used way ways method methods possible want
wants wanted need needs like try trying know tell let keep keeps seem seems thing things tips steps
der das den dem des ein eine einen einem einer ich du er sie es wir mein meine meinen meinem meiner ist sind wird
werden wurde kann können muss habe haben wie wo warum wann und oder von vom nach zu zum zur mit für auf im bei bitte
mich mir sich als aus
le la les l un une de d je j tu il elle nous vous mon ma mes est sont suis peux puis peut ne n que qu qui quel quelle
quels ce cette et ou où à au aux en vers dans sur avec pourquoi se ai
el los las una unos del al yo mi mis su sus está están puedo puede cómo como qué cuál dónde por para y o con desde
hacia lo gli i uno di da della mio mia è sono posso che perché e ed nel si ho
os um uma em na meu minha é com ao eu
het een ik mijn hoe kan naar van voor
я мой моя мне как что где почему и или в во на с со из к по для ли можно это у
的 地 得 了 吗 嗎 呢 吧 啊 呀 么 麼 什 怎 样 樣 如 何 哪 些 个 個 是 有 在 我 你 您 他 她 它
们 們 这 這 那 请 請 问 問 能 可 以 会 會 要 想 该 該 和 与 與 跟 或 从 從 到 比 把 被
给 給 为 為 啥 咋 谁 誰 里 裡 儿 都 就 还 還 也 很 才 求 办 辦 做 用 方 法 私
"""

# Fillers that change by themselves when a word is negated or replaced.
SLIGHT_FILLERS = """
a an the do does did can will is are was were has have should with on off in out up down over under . , ? ! - ' " 。 、
す る く か し い き ま
"""

NEGATIONS = """
not no never none nothing nobody nowhere neither without non cannot unable no_longer fail_to fails_to failed_to
failing_to refuses_to dont doesnt didnt cant couldnt wont wouldnt shouldnt isnt arent wasnt werent hasnt havent
nicht kein keine keinen keinem keiner keines nie niemals nichts ohne pas jamais aucun aucune rien sans
nunca jamás ningún ninguna nada tampoco senza nessun nessuna não nao sem nenhum nenhuma niet geen nooit zonder
не нет без нельзя никогда inte ikke bez değil لا لم لن ليس بدون नहीं 안 못
不 没 沒 无 無 未 非 勿
"""

# Words that can say what another text says with a negation: "is broken" for "does not work".
TROUBLE = """
broken fail failure error problem issue trouble bug crash freeze hang stuck missing lost lose forget wrong bad
incorrect invalid stop quit avoid prevent block reject refuse decline deny ignore lack free empty blank dead down
offline hard difficult impossible wait late delay overdue disappear gone vanish locked faulty defective expired
silent slow off skip rid hate disable unavailable exception only except
kaputt defekt fehler fehlt vergessen panne erreur problème oublié roto falla fallo problema olvidé errore erro
坏 壞 败 敗 错 錯 忘 障 难 難 エラー
"""

# A number and its names. Those on WEAK_NUMBERS count only against another number.
NUMBERS = """
0 zero cero zéro
1 one first once single eins erste primero 一 january jan
2 two second twice ii zwei zweite deux deuxième dois duas twee два две 二 两 兩 february feb
3 three third iii drei dritte trois troisième tres três tre drie три 三 march mar
4 four fourth iv vier quatre cuatro quattro quatro четыре 四 april apr
5 five fifth fünf cinq cinco cinque vijf пять 五
6 six sixth sechs seis zes шесть 六 june jun
7 seven seventh vii sieben siete sette sete zeven семь 七 july jul
8 eight eighth viii acht huit ocho oito восемь 八 august aug
9 nine ninth ix neun neuf nueve nove negen девять 九 september sep sept
10 ten tenth zehn dix diez dieci dez tien десять october oct
11 eleven eleventh onze undici november nov
12 twelve twelfth dozen zwölf douze doce dodici twaalf december dec
13 thirteen
14 fourteen vierzehn quatorze catorce
15 fifteen fünfzehn quinze quindici
16 sixteen
17 seventeen
18 eighteen
19 nineteen
20 twenty zwanzig vingt veinte venti vinte
30 thirty dreißig trente treinta trenta trinta
40 forty
50 fifty fünfzig cinquante cincuenta
60 sixty
70 seventy
80 eighty
90 ninety
0.5 half 半
100 hundred hundert cien cento
1000 thousand tausend mille
100000 lakh lakhs lac lacs
1000000 million millions millionen millones
10000000 crore crores
1000000000 billion billions
"""
WEAK_NUMBERS = "1 2 0.5"

# A line is one unit's names.
UNITS = """
mg milligram
mcg μg microgram
g gram gramme gm
kg kilogram kilo kgs
lb lbs pound £ gbp
oz ounce
ml millilitre milliliter
litre liter ltr
mm millimetre millimeter
cm centimetre centimeter
m metre meter
km kilometre kilometer kms
inch
ft foot feet
mile
kb kilobyte
mb megabyte
gb gigabyte gig
tb terabyte
ms millisecond
sec seconds
min minute
h hr hrs hour hourly
day daily 天 日
week weekly 周 週
month monthly 月
year yearly annual annually yr yrs 年
% percent per_cent percentage pct
$ dollar usd buck
€ euro eur
₹ rupee rs inr
¥ yen yuan 円 元
pm
celsius centigrade
fahrenheit
volt
watt
"""

# A symbol and its names.
SYMBOLS = """
+ plus
- minus
* ×
!= ≠
<= ≤
>= ≥
"""

# Each line is a set of things that exclude each other, and so count as names. A slash parts one thing's names.
RIVALS = """
black white red green blue yellow orange purple pink brown grey/gray silver gold beige
monday/mon tuesday/tue wednesday/wed thursday/thu friday/fri saturday sunday weekend
spring summer autumn winter morning afternoon evening night today tomorrow yesterday
windows linux macos/mac/osx/mac_os/os_x android ios iphone ipad ubuntu debian fedora chrome firefox safari edge opera
python java javascript/js typescript/ts ruby rust swift kotlin scala perl php golang react angular vue node/nodejs
mysql mssql postgres/postgresql sqlite oracle mongodb/mongo redis http https ftp sftp tcp udp ssh ssl html xml json
yaml csv pdf png jpg/jpeg gif svg excel outlook slack zoom teams kubernetes/k8s docker aws azure gcp github gitlab
facebook/fb instagram/insta twitter whatsapp youtube gmail google apple amazon samsung paypal visa mastercard
usa/u.s/u.s.a/america/united_states uk/u.k/britain/united_kingdom china turkey mumbai/bombay bengaluru/bangalore
"""

# Added to a product's name, these make it another product.
EDITIONS = "pro max mini ultra lite air xl xs se premium enterprise"

# A line's words can stand for each other. Those after a bar are the opposites of those before it.
MEANINGS = """
enable activate turn_on switch_on | disable deactivate turn_off switch_off
log_in login log_on logon sign_in signin log_into sign_into logging_in signing_in logged_in signed_in | log_out logout log_off sign_out signout logging_out signing_out logged_out signed_out
subscribe sign_up signup register join enrol enroll opt_in renew | unsubscribe cancel leave opt_out terminate
add create insert attach | remove delete erase drop detach wipe clear rid
install set_up setup | uninstall remove
start begin launch open resume | stop end finish close quit exit pause halt
increase raise boost grow gain rise improve enlarge extend | decrease reduce lower cut shrink lose shed drop fall
allow permit accept approve grant | block deny reject refuse forbid ban decline prohibit revoke
show display visible reveal appear | hide hidden conceal disappear vanish
buy purchase order | sell
send | receive
deposit | withdraw withdrawal
lend | borrow
push | pull
read | write
good great greatest nice top excellent recommend ideal effective | bad poor terrible awful
fast quick rapid speedy | slow sluggish laggy
cheap inexpensive affordable | expensive costly pricey
big large huge | small little tiny
high | low
more most many | less least few fewer
maximum max | minimum min
above exceed | below
before prior | after following
early | late delay
new latest recent | old
next | previous last
easy simple | hard difficult tough
safe harmless | dangerous harmful toxic risky poisonous
right correct accurate | wrong incorrect
succeed success successful pass work | fail failure broken crash
love enjoy | hate dislike
advantage pros benefit upside | disadvantage cons drawback downside
hot warm heat | cold cool
light bright | dark
public | private
free | paid
remember recall | forget
arrive arrival | depart departure leave
man men male boy guy husband boyfriend father dad son brother | woman women female girl wife girlfriend mother mom daughter sister
always | sometimes rarely
required mandatory compulsory | optional
fix repair solve resolve mend troubleshoot correct
change modify edit alter update switch amend adjust
reset recover restore retrieve regain
find locate see view check look search track
error problem issue bug fault trouble glitch exception
crash freeze hang stuck
learn study master
convert turn transform cast parse
move transfer migrate switch
app application program software tool
phone mobile cellphone smartphone cell
computer pc laptop machine desktop
photo picture image pic photograph
film movie
email mail message
parcel package order shipment delivery
deliver ship arrive come
price cost fee charge rate
invoice bill receipt
refund reimburse reimbursement
password passcode
folder directory
child kid
car vehicle auto
job career work
buy get obtain acquire earn
contact reach call
configure config set_up setup setting
mean meaning definition define
cause reason
shop store
開 开 启 啟 | 閉 闭 关 關
买 買 购 購 | 卖 賣 売 售
前 | 后 後
上 | 下
入 进 進 | 出 退
大 | 小
多 | 少
高 | 低 安
增 増 加 | 减 減 删 削
男 | 女
左 | 右
好 | 坏 壞 差
快 | 慢
冷 | 热 熱
オン ログイン | オフ ログアウト
アップロード | ダウンロード
vor vorher | nachher
öffnen | schließen
kaufen | verkaufen
hinzufügen erstellen | entfernen löschen
erhöhen | senken verringern
avant | après
ouvrir | fermer
acheter | vendre
ajouter créer | supprimer
augmenter aumentar aumentare | réduire diminuer reducir disminuir reduzir ridurre
antes prima | después depois dopo
abrir aprire | cerrar fechar chiudere
comprar comprare | vender vendere
añadir agregar crear adicionar | eliminar borrar remover excluir
включить | выключить отключить
до | после
"""  # noqa: E501

# Small words that are opposites where they follow the same word.
OPPOSITE_PARTICLES = "on/off in/out up/down over/under con/sin vor/nach"

# Beginnings that reverse a word, and pairs of beginnings or endings that reverse each other.
REVERSING_PREFIXES = "un dis non in im il ir de dé des dés anti mis не アン"
OPPOSITE_PREFIXES = "en/de in/de in/ex im/ex in/out up/down over/under hyper/hypo pre/post on/off ein/aus an/ab"

# Real words that people type for each other.
SLIPS = "loose/lose affect/effect form/from advice/advise weather/whether quiet/quite principal/principle trail/trial"

# "A and B" says what "B and A" does.
SYMMETRIC = "and or vs versus between & with nor , und oder et ou y o e и или 和 与 與 跟 或 还 と や か"
SOURCES = "from von vom aus desde из 从 從"
TARGETS = "to into onto nach zu zum zur vers hacia naar 到"
# What stands before one of these cannot change places with what stands after it.
ONE_WAY = f"{TARGETS} from than instead_of rather_than over before after per als"
# In Chinese and Japanese, word order is free unless one of these stands between the words.
UNSPACED_ONE_WAY = "到 至 去 往 飞 飛 转 轉 换 換 成 比 译 譯 兑 から より へ を に"
