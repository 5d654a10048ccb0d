"""Weka's association rules."""

from typing import Any

from wekabridge.bridge import schemes
from wekabridge.bridge.backend import is_instance, to_list, to_numpy
from wekabridge.bridge.jvm import filling, java_call
from wekabridge.bridge.models import require_suitable
from wekabridge.errors import SettingError


@java_call
def mine(scheme: str, instances: Any) -> list[dict[str, Any]]:
    """Each rule's sides, counts and metrics, in Weka's order."""
    associator = schemes.create(scheme, "associator")
    if not (is_instance(associator, "weka.associations.AssociationRulesProducer") and associator.canProduceRules()):
        raise SettingError(f"{scheme.split()[0]} gives no list of rules. Apriori and FPGrowth do.")
    if is_instance(associator, "weka.associations.Apriori") and associator.getCar():
        raise SettingError("Weka can't list Apriori's class rules (-A). Mine all rules, and pick by consequence.")
    require_suitable(associator, instances)
    filling(associator, "buildAssociations", instances)
    rules = associator.getAssociationRules()
    return [] if rules is None else [_described(rule) for rule in to_list(rules.getRules().toArray())]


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


def _items(side: Any) -> dict[str, str]:
    return {item.getAttribute().name(): item.getItemValueAsString() for item in to_list(side.toArray())}
