"""The GMM-UBM and SVM-GSV classifiers, with ZT-norm."""
