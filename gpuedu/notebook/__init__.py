"""The notebook host: explorers and questions as ipywidgets, and plots in one style."""

from gpuedu.notebook.explorers import explore
from gpuedu.notebook.questions import ask

__all__ = ["ask", "explore"]
