"""What each tab of the Thresholds page asks, and its Explain text."""

from dataclasses import replace

from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, math, strong, text

BUILD = Guide(
    question="How does a sorted list of scores give the ROC and PR curves?",
    first_step="Press ‹ to lower τ by one item.",
    explanation=[
        text(
            "A classifier gives each item a score. An item is predicted positive when its score is at least "
            "the threshold τ. Each τ gives one point on each curve."
        ),
        equation(r"\text{recall} = \frac{\text{TP}}{\text{all positives}}"),
        equation(r"\text{false positive rate} = \frac{\text{FP}}{\text{all negatives}}"),
        equation(r"\text{precision} = \frac{\text{TP}}{\text{TP} + \text{FP}}"),
        text("TP counts the positives ▲ that are predicted positive, and FP the negatives ● that are."),
        text(strong("Sorted scores. "), "The items above the line are predicted positive."),
        text(
            strong("ROC curve. "),
            "It goes up when τ passes a positive, and right when τ passes a negative. "
            "If a positive and a negative have the same score, it goes diagonally.",
        ),
        text(
            strong("Precision–recall (PR) curve. "),
            "A positive moves it right. A negative lowers precision, unless that is already 0.",
        ),
    ],
    lesson="thresholds",
    keywords="draw plot make read ROC PR curve true false positive rate TPR FPR confusion matrix",
)
PAIRS = Guide(
    question="What does the area under the ROC curve (AUC) measure?",
    first_step="Click a cell under the curve, then one above it.",
    explanation=[
        text(
            "Take one positive ▲ and one negative ●. This pair is in order if the positive has the higher "
            "score. AUC is the share of all such pairs that are in order:"
        ),
        equation(
            r"\text{AUC} = \frac{\text{pairs in order} + \frac{1}{2} \cdot \text{tied pairs}}{\text{all pairs}}"
        ),
        text("An AUC of 1 is a perfect order, ½ is a random order, and 0 is the reverse order."),
        text(
            strong("All pairs. "),
            "Each row is a positive and each column is a negative, so each cell is one pair. "
            "Click a cell to see its two scores.",
        ),
        text(
            strong("ROC curve. "),
            "It is the line between the cells in order and the others. So the area under it counts pairs. "
            "The threshold τ moves the dot, and does not change the area.",
        ),
    ],
    lesson="auc",
    keywords="compute calculate work out AUC AUROC by hand count ranking concordance Mann-Whitney",
)
ORDER = Guide(
    question="Does AUC change if we change every score in the same way?",
    first_step="Drag the number to add, then try “negate”.",
    explanation=[
        text(
            "AUC counts the pairs in which the positive has the higher score. For any increasing function g:"
        ),
        equation(r"f(x) > f(x') \quad \text{exactly when} \quad g(f(x)) > g(f(x'))"),
        text(
            "So a shift, a cube or a sigmoid does not change AUC. Negating the scores reverses every pair, "
            "and gives 1 − AUC. Rounding can make two scores equal, and such a pair counts ½."
        ),
        text(
            strong("ROC curve. "),
            "The wide grey line is the curve before the change. The ring is τ before, and the dot is τ after.",
        ),
        text(
            strong("Scores before and after. "),
            "τ stays where it is, so items can cross it. That is why accuracy can change.",
        ),
    ],
    lesson="auc",
    keywords="invariant monotonic transform shift rescale negate round ties order accuracy",
)
IMBALANCE = Guide(
    question="What happens to the ROC and PR curves when positives are rare?",
    first_step="Drag the share of positives.",
    explanation=[
        text(
            "The scores stay the same. Only the weight of each class changes, so that a share π of all cases "
            "is positive. Recall uses only the positives, and the false positive rate (FPR) only the "
            "negatives, so the ROC curve does not change. Precision uses both classes:"
        ),
        equation(
            r"\text{precision} = "
            r"\frac{\pi \cdot \text{recall}}{\pi \cdot \text{recall} + (1 - \pi) \cdot \text{FPR}}"
        ),
        text(
            strong("The two curves. "),
            "The wide grey line is the curve before the change. "
            "Average precision (AP) is the area under the precision–recall (PR) curve.",
        ),
        text(
            strong("Before and after. "),
            "Always predicting “negative” has the accuracy 1 − π. "
            "So a high accuracy says little when positives are rare.",
        ),
    ],
    lesson="imbalance",
    keywords="imbalanced unbalanced skewed data class imbalance minority average precision baseline",
)
SAMPLE = Guide(
    question="How different could AUC be on another sample?",
    first_step="Read the interval. Then try a longer list of scores.",
    explanation=[
        text(
            "AUC is measured on one sample of items. Another sample would give another value. "
            "The 95% interval shows how uncertain it is:"
        ),
        equation(r"\text{interval} = \text{AUC} \pm 1.96 \cdot \text{standard error}"),
        text(
            "The standard error comes from DeLong's method. With four times as many items, the interval is "
            "about half as wide. It is only a rough guide when there are few items."
        ),
        text(
            strong("Grey curves and dots. "),
            "Each is a resample: the same number of items, drawn from this list at random with replacement.",
        ),
    ],
    lesson="auc",
    keywords="confidence interval uncertainty error bars standard error bootstrap sample size",
)
PAIRED = Guide(
    question="Do two models really differ in AUC?",
    first_step="Read the p-value. Then try a longer list of scores.",
    explanation=[
        text(
            "Two models score the same items. One of them may have the higher AUC only by chance. "
            "DeLong's paired test compares the difference with its standard error:"
        ),
        equation(r"z = \frac{\text{AUC}_1 - \text{AUC}_2}{\text{standard error of the difference}}"),
        text(
            "The p-value says how often chance alone would give a z this far from 0, if the two models were "
            "equally good. A small p is evidence of a real difference."
        ),
        text(
            strong("Intervals. "),
            "The two intervals can overlap even when the difference is clear. "
            "The test uses the fact that both models meet the same easy and hard items.",
        ),
        text(
            strong("The second model. "),
            "In an example, it has the same scores with noise added. In your table, it is a second column of "
            "scores. For the Playground's model, it is the same model with another kernel.",
        ),
    ],
    lesson="auc",
    keywords="significant significance difference paired DeLong test p-value statistical compare markers",
)
CHOOSE = Guide(
    question="Which threshold τ is best?",
    first_step="Press each rule in the table. Then change the cost of a false negative.",
    explanation=[
        text(
            "A low τ finds more positives, but also gives more false positives (FP). A high τ gives more "
            "false negatives (FN). So the best τ depends on your aim. If you know what each mistake costs, "
            "choose the τ with the least total cost. Here each c is the cost of one mistake:"
        ),
        equation(r"\text{cost} = c_{\text{FP}} \cdot \text{FP} + c_{\text{FN}} \cdot \text{FN}"),
        text(strong("Measures at each τ. "), "The vertical line is the present τ."),
        text(strong("Rules. "), "Each row shows the τ that one rule chooses, and the results at that τ."),
        text(
            "A τ tends to look better on the items that were used to choose it. "
            "To judge it fairly, measure it on other items."
        ),
    ],
    lesson="imbalance",
    keywords="choose pick optimal cutoff cut-off operating point cost Youden trade-off",
)
SETS = Guide(
    question="How do precision and recall differ?",
    first_step="Drag τ, and watch how much the two sets overlap.",
    explanation=[
        text(
            "One set holds the items that are really positive. The other holds the items that are predicted "
            "positive. The items in both sets are the true positives (TP)."
        ),
        equation(r"\text{precision} = \frac{\text{in both sets}}{\text{predicted positive}}"),
        equation(r"\text{recall} = \frac{\text{in both sets}}{\text{really positive}}"),
        text(
            strong("Two sets. "),
            "τ changes only the predicted set. A small predicted set misses many positives, so recall is low. "
            "A large one takes in many negatives, so precision is low. Both are 1 only if the sets are equal.",
        ),
    ],
    lesson="thresholds",
    keywords="difference precision versus recall Venn diagram overlap",
)
F_MEASURE = Guide(
    question="Why is F1 low when only one of precision and recall is low?",
    first_step="Drag τ, and compare F1 with the ordinary mean.",
    explanation=[
        text("The F-measure F1 is the harmonic mean of precision and recall:"),
        equation(
            r"\text{F1} = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}"
        ),
        text(
            "It is never more than twice the smaller of the two. So a classifier cannot get a high F1 by "
            "predicting almost nothing positive, or by finding a rare class among many false positives."
        ),
        text(strong("Two means. "), "They are equal only when precision equals recall."),
        text(
            strong("Precision–recall. "),
            "F1 is the same all along each dotted line. It is high only near the top right corner.",
        ),
    ],
    lesson="thresholds",
    keywords="F-measure F-score F1 score harmonic mean",
)
DIAGNOSTIC = Guide(
    question="A person tests positive. How likely is it that this person is ill?",
    first_step="Drag the prevalence, then τ.",
    explanation=[
        text(
            strong("Sensitivity"),
            " (recall) is the share of ill people who test positive. ",
            strong("Specificity"),
            " is the share of healthy people who test negative. Both depend on τ, and not on the ",
            strong("prevalence"),
            " p, which is the share of people who are ill.",
        ),
        text(
            "The positive predictive value (PPV, or precision) is the share of positive results that are "
            "true. The negative predictive value (NPV) is the same for negative results. By Bayes' rule:"
        ),
        equation(
            r"\text{PPV} = \frac{p \cdot \text{sensitivity}}"
            r"{p \cdot \text{sensitivity} + (1 - p)(1 - \text{specificity})}"
        ),
        text("A result multiplies the odds of illness, ", math("p / (1 - p)"), ", by its likelihood ratio:"),
        equation(r"\text{LR}{+} = \frac{\text{sensitivity}}{1 - \text{specificity}}"),
        equation(r"\text{LR}{-} = \frac{1 - \text{sensitivity}}{\text{specificity}}"),
        text(
            strong("1,000 people. "),
            "Each mark is one person. Filled marks test positive. "
            "The counts are rounded to whole people, and the measures are not.",
        ),
    ],
    lesson="diagnostic",
    keywords="sensitivity specificity prevalence PPV NPV medical screening disease Bayes base rate",
)


def for_low_values(guide: Guide) -> Guide:
    """The guide, adapted to scores whose low values are positive."""
    note = text(
        strong("Here low values are positive: "),
        "an item is predicted positive when its score is at most τ. So in the text below, exchange "
        "“high” and “low” for scores and for τ.",
    )
    first_step = "Press › to raise τ by one item." if guide is BUILD else guide.first_step
    return replace(guide, first_step=first_step, explanation=[note, *guide.explanation])
