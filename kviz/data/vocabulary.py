"""Words that hint at what a column or a class is."""

import re

from kviz.data.cells import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LABEL = _words(
    "label labels class classes target outcome truth true actual observed response category species "
    "diagnosis classe klasse clase etiqueta ラベル クラス 正解 标签 类别 分类 標籤 類別"
)
_PREDICTION = _words("pred preds predict predicted prediction predictions hat yhat guess 予測 预测 預測")
_SEX = _words("sex gender geschlecht sexe sexo 性別 性别")
_SCORE = _words("score scores prob probs proba probability logit decision confidence スコア 確率 得分 概率")
_IDENTIFIER = _words("id index idx rownames rowid unnamed 编号 序号 学号 編號 序號 番号 学籍番号")
_COUNTER = _words("# no nr num number row obs inst instance case sample subject")
_SUMMARY = _words("total totals sum mean average summe gesamt moyenne 合計 合计 总计 總計 平均")
_UNITS = _words("- % mm cm m km mg g kg ml l s ms min h yr years °c unit units usd eur $ € text")
_OPPOSITES = [
    pair.split("/")
    for pair in _words(
        "yes/no y/n true/false t/f positive/negative pos/neg p/n +/- pass/fail passed/failed spam/ham "
        "present/absent case/control success/failure malignant/benign ja/nein oui/non si/no sí/no "
        "sim/não wahr/falsch vrai/faux 是/否 有/无 有/無 正/负 正/負 正例/反例 正例/負例 阳性/阴性 陽性/陰性 "
        "はい/いいえ あり/なし"
    )
]
_NEGATION = re.compile(r"(not|non|no|un|不|非)[-_ ]?(.+)")


def _parts(name: str) -> list[str]:
    """'PassengerId' and 'passenger_id' are both ['passenger', 'id']."""
    return re.findall(r"[^\W_]+|#", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def names_label(name: str) -> bool:
    parts = _parts(name)
    return bool(parts) and parts[-1] in _LABEL and not names_prediction(name) and not names_score(name)


def names_sex(name: str) -> bool:
    return fold(name) in _SEX


def names_prediction(name: str) -> bool:
    return not _PREDICTION.isdisjoint(_parts(name))


def names_score(name: str) -> bool:
    return not _SCORE.isdisjoint(_parts(name))


def names_class(name: str, class_name: str) -> bool:
    """Whether a column is named after a class, as 'prob_ill' is after 'ill'."""
    parts, wanted = _parts(name), _parts(class_name)
    start = parts[: len(parts) - len(wanted)]
    is_prefix = all(part in _SCORE | _PREDICTION | {"p", "class"} for part in start)
    return bool(wanted) and parts == start + wanted and is_prefix


def names_identifier(name: str) -> bool:
    parts = _parts(name)
    return bool(parts) and (parts[0] in ("id", "unnamed") or parts[-1] == "id" or fold(name) in _IDENTIFIER)


def names_counter(name: str) -> bool:
    """Whether the name suits a column of row numbers, though it may suit a measurement too."""
    parts = _parts(name)
    return bool(parts) and parts[-1] in _COUNTER


def is_summary(cell: str) -> bool:
    return fold(cell).rstrip(":") in _SUMMARY


def is_unit(cell: str) -> bool:
    return fold(cell) in _UNITS or cell.strip().startswith(("(", "["))


def affirmative(first: str, second: str) -> str | None:
    """Which of two classes says yes, if one does."""
    for yes, no in ((first, second), (second, first)):
        negated = _NEGATION.fullmatch(fold(no))
        if [fold(yes), fold(no)] in _OPPOSITES or (negated and negated[2] == fold(yes)):
            return yes
    return None
