import { expect, test } from '@playwright/test';
import axe from 'axe-core';

const NARROWEST = { width: 900, height: 700 };
const WIDE = { width: 1440, height: 900 };

/** The theme changes only colours. A narrow window also hides words that may name a control, and makes more scroll. */
const OF_THEME_AND_WIDTH = {
  runOnly: ['color-contrast', 'link-in-text-block', 'button-name', 'label', 'scrollable-region-focusable'],
};

async function seriousViolations(page, options) {
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(async (options) => {
    // A colour that is still on its way to the theme's would be judged as it is.
    const transitions = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
    for (const transition of transitions) transition.finish();
    return window.axe.run({ resultTypes: ['violations'], ...options });
  }, options);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message ?? ''}`));
}

/** What spills out sideways, other than what is made to scroll that way. */
const spills = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('body, main, header, footer, aside, [role=dialog], .overflow-y-auto')]
      .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 2)
      .map((element) => element.outerHTML.slice(0, 200)),
  );

/**
 * Checks what is on the screen with axe, dark in a wide window and light in the narrowest, where nothing may spill out.
 * With PICTURES=1, leaves a picture of each in test-results.
 */
export async function inspect(page, name) {
  for (const [colorScheme, size, options] of [
    ['light', NARROWEST, OF_THEME_AND_WIDTH],
    ['dark', WIDE],
  ]) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    if (process.env.PICTURES)
      await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`), animations: 'disabled' });
    expect.soft(await seriousViolations(page, options), `${name}, ${colorScheme}`).toEqual([]);
    expect.soft(await spills(page), `${name}, ${size.width} px`).toEqual([]);
  }
}
