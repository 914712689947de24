"""A quicker way to the very same outputs, for scikit-learn's trees and forests."""
