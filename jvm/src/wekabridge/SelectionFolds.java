package wekabridge;

import java.util.Arrays;
import weka.attributeSelection.AttributeSelection;
import weka.attributeSelection.RankedOutputSearch;
import weka.core.Instances;

/** Weka's cross-validated attribute selection, with the figures behind its text. */
public final class SelectionFolds extends AttributeSelection {
  private static final long serialVersionUID = 1L;
  private double[][] sums;

  /** Selects in each training fold, and not also from all rows. Older Wekas keep these fields private. */
  public void run(Instances data) throws Exception {
    Object search = Fields.of(this, "m_searchMethod");
    setRanking(search instanceof RankedOutputSearch && ((RankedOutputSearch) search).getGenerateRanking());
    Fields.named(this, "m_trainInstances").set(this, data);
    Fields.<StringBuffer>of(this, "m_selectionResults").append(CrossValidateAttributes());
  }

  /** The sums are copied first, since some versions of Weka turn them into means as they print them. */
  @Override
  public String CVResultsString() throws Exception {
    double[][] counts = {Fields.of(this, "m_subsetResults")};
    double[][] kept = Fields.<Boolean>of(this, "m_doRank") ? Fields.of(this, "m_rankResults") : counts;
    sums = Arrays.stream(kept).map(double[]::clone).toArray(double[][]::new);
    return super.CVResultsString();
  }

  /** By attribute, over the folds: merits, ranks and the squares of each; or, for subsets, times selected. */
  public double[][] sums() {
    return sums;
  }
}
