package wekabridge;

import java.util.Arrays;
import weka.attributeSelection.AttributeSelection;
import weka.attributeSelection.RankedOutputSearch;
import weka.core.Instances;

/** Weka's cross-validated attribute selection, with the figures behind its text. */
public final class SelectionFolds extends AttributeSelection {
  private static final long serialVersionUID = 1L;
  private double[][] sums;

  /** Selects in each training fold, and not also from all rows. */
  public void run(Instances data) throws Exception {
    m_trainInstances = data;
    m_doRank =
        m_searchMethod instanceof RankedOutputSearch && ((RankedOutputSearch) m_searchMethod).getGenerateRanking();
    m_selectionResults.append(CrossValidateAttributes());
  }

  /** The sums are copied first, since some versions of Weka turn them into means as they print them. */
  @Override
  public String CVResultsString() throws Exception {
    double[][] kept = m_doRank ? m_rankResults : new double[][] {m_subsetResults};
    sums = Arrays.stream(kept).map(double[]::clone).toArray(double[][]::new);
    return super.CVResultsString();
  }

  /** By attribute, over the folds: merits, ranks and the squares of each; or, for subsets, times selected. */
  public double[][] sums() {
    return sums;
  }
}
