// KaTeX typesets formulas as HTML and MathML.
import katex from 'katex';

const formulas = [
  n => String.raw`\sum_{k=1}^{${n}} \frac{(-1)^k}{k^2} \approx -\frac{\pi^2}{12}`,
  n => String.raw`\begin{pmatrix} a & ${n} \\ \sqrt[3]{c} & \hat{d} \end{pmatrix} \cdot \vec{v}`,
  n => String.raw`\int_0^\infty e^{-${n}x^2}\,dx = \left( \frac{\pi}{4 \cdot ${n}} \right)^{1/2}`,
  n => String.raw`f(x) = \begin{cases} \mathbb{R}^{${n}} & \text{if } x \ge 0 \\ \overline{x + y} & \text{else} \end{cases}`,
];
formulas.forEach((formula, index) => {
  const pages = Array.from({ length: 300 }, (_, n) => katex.renderToString(formula(n), { displayMode: n % 2 === 0 }));
  workload.report(`formula ${index}`, pages.slice(-20).join());
});
