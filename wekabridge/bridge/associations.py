"""Weka's association rules and item sets."""

from typing import Any

from wekabridge.bridge import schemes
from wekabridge.bridge.backend import is_instance, java_class, to_list, to_numpy
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.bridge.models import require_suitable
from wekabridge.errors import SettingError


@java_call
def mine(scheme: str, instances: Any, class_index: int) -> Any:
    """A new associator that has mined the instances. Class rules are of `class_index` unless the scheme names one."""
    associator = schemes.create(scheme, "associator")
    if _has_class_rules(associator) and associator.getClassIndex() == -1:
        associator.setClassIndex(class_index + 1)
    require_suitable(associator, instances)
    filling(associator, "buildAssociations", instances)
    return associator


@java_call
def rules(associator: Any, n_rows: int) -> list[dict[str, Any]]:
    """Each rule's sides, counts and metrics, in Weka's order."""
    if _has_class_rules(associator):
        return [_class_rule(n_rows, *to_list(rule)) for rule in to_list(_helper().classRules(associator))]
    if not (is_instance(associator, "weka.associations.AssociationRulesProducer") and associator.canProduceRules()):
        raise SettingError("This associator gives no list of rules, only its text. Apriori and FPGrowth do.")
    found = associator.getAssociationRules()
    return [] if found is None else [_described(rule) for rule in to_list(found.getRules().toArray())]


@java_call
def item_sets(associator: Any) -> list[tuple[dict[str, str], int]] | None:
    """Apriori's large item sets with their counts; None for another associator."""
    if not is_instance(associator, "weka.associations.Apriori"):
        return None
    return [(_paired(items), int(count)) for items, count in map(to_list, to_list(_helper().large(associator)))]


def _has_class_rules(associator: Any) -> bool:
    return is_instance(associator, "weka.associations.Apriori") and bool(associator.getCar())


def _described(rule: Any) -> dict[str, Any]:
    names, values = to_list(rule.getMetricNamesForRule()), to_numpy(rule.getMetricValuesForRule()).tolist()
    return {
        "premise": _items(rule.getPremise()),
        "consequence": _items(rule.getConsequence()),
        "premise_count": int(rule.getPremiseSupport()),
        "count": int(rule.getTotalSupport()),
        "support": rule.getTotalSupport() / rule.getTotalTransactions(),
        **{name.lower(): value for name, value in zip(names, values, strict=True)},
    }


def _class_rule(n_rows: int, premise: Any, consequence: Any, premise_count: int, count: int) -> dict[str, Any]:
    return {
        "premise": _paired(premise),
        "consequence": _paired(consequence),
        "premise_count": int(premise_count),
        "count": int(count),
        "support": int(count) / n_rows,
        "confidence": int(count) / int(premise_count),
    }


def _items(side: Any) -> dict[str, str]:
    return {item.getAttribute().name(): item.getItemValueAsString() for item in to_list(side.toArray())}


def _paired(names_and_labels: Any) -> dict[str, str]:
    texts = to_list(names_and_labels)
    return dict(zip(texts[::2], texts[1::2], strict=True))


def _helper() -> Any:
    return java_class("wekabridge.ItemSets")
