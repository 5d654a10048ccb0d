package wekabridge;

import java.util.ArrayList;
import java.util.List;
import weka.associations.Apriori;
import weka.associations.ItemSet;
import weka.associations.LabeledItemSet;
import weka.core.Instances;

/** Apriori's item sets and class rules, which it only prints. Items are a column's name and a label, in turn. */
public final class ItemSets {
  private ItemSets() {}

  /** For each large item set, its items and its count. With class rules, the class is among the items. */
  public static Object[][] large(Apriori model) throws ReflectiveOperationException {
    List<Object[]> found = new ArrayList<>();
    for (List<ItemSet> ofOneSize : Fields.<List<List<ItemSet>>>of(model, "m_Ls")) {
      for (ItemSet set : ofOneSize) {
        List<String> items = items(set, model.getInstancesNoClass());
        if (set instanceof LabeledItemSet) {
          int[] label = {Fields.<Integer>of(set, "m_classLabel")};
          items.addAll(items(new ItemSet(label), model.getInstancesOnlyClass()));
        }
        found.add(new Object[] {items.toArray(new String[0]), set.support()});
      }
    }
    return found.toArray(new Object[0][]);
  }

  /** For each class rule, its premise, its consequence, the premise's count and that of both. */
  public static Object[][] classRules(Apriori model) {
    List<Object>[] rules = model.getAllTheRules();
    Object[][] found = new Object[rules[0].size()][];
    for (int at = 0; at < found.length; at++) {
      ItemSet premise = (ItemSet) rules[0].get(at);
      ItemSet consequence = (ItemSet) rules[1].get(at);
      found[at] =
          new Object[] {
            items(premise, model.getInstancesNoClass()).toArray(new String[0]),
            items(consequence, model.getInstancesOnlyClass()).toArray(new String[0]),
            premise.counter(),
            consequence.counter()
          };
    }
    return found;
  }

  private static List<String> items(ItemSet set, Instances header) {
    List<String> items = new ArrayList<>();
    for (int column = 0; column < header.numAttributes(); column++) {
      if (set.itemAt(column) < 0) continue;
      items.add(header.attribute(column).name());
      items.add(header.attribute(column).value(set.itemAt(column)));
    }
    return items;
  }
}
