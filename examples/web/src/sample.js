export const SAMPLE = `Notes from the night ferry

We left the harbor at nine, with the bicycles lashed to the rail and more sandwiches than sense. The purser said we would recieve our cabin keys "presently", which turned out to mean midnight.

- a flask of tea
- two maps that disagree
- one dry pair of socks

A man at the bar wrote שלום עולם on a napkin, and his daughter answered with こんにちは and a drawing of a whale.

הספינה יצאה בשעה 9 בערב, והים היה שקט.

Nobody slept. The engine kept up a low note somewhere under the floor, and the cups walked slowly to the edge of the table, where we caught them and sent them back.

At four the cook came up for air and named the lights for us, one by one, from north to south. He was wrong about at least two, but he had the better voice.

By six there was a gray line that could have been land or weather. We finished the tea and bet a breakfast on it.

It was weather. The land came an hour later, smelling of diesel and wet rope, and the first hill began at the end of the ramp.

We rode up it very slowly, and told everyone afterward that we had not walked.
`;

export const NOTE = `Two bicycles, one with a bent mudguard.

We would like a cabin far from the engine, with a window if there is one left.

Please wake us before the pilot comes aboard.`;

/**
 * Stands in for a formatter or an agent, which knows nothing of carets. It moves the last paragraph to below the title,
 * and switches the bullets and quotes.
 * @param {string} text
 */
export function rewritten(text) {
  const [title, ...paragraphs] = text.trimEnd().split("\n\n");
  const moved = `${[title, ...paragraphs.slice(-1), ...paragraphs.slice(0, -1)].join("\n\n")}\n`;
  return /^• /m.test(moved)
    ? moved.replace(/^• /gm, "- ").replace(/[“”]/g, '"')
    : moved.replace(/^- /gm, "• ").replace(/"([^"\n]*)"/g, "“$1”");
}

export const SCRIPTS = `रात की नाव नौ बजे चली। यात्री चाय पीते रहे, और क्षितिज पर बत्तियाँ धीरे-धीरे छोटी होती गईं।

夜のフェリーは九時に出た。「よく眠れますよ」と係の人は言ったが、エンジンの音で、誰も眠れなかった。

เรือข้ามฟากออกจากท่าตอนสามทุ่ม ผู้โดยสารนั่งดื่มชาและมองดูแสงไฟบนฝั่งจนลับตา

غادرت العبّارة الميناء في الساعة 9 مساءً، وكان البحر هادئًا حتى الصباح.

המעבורת Aurora יצאה בתשע בערב, ואיש לא ישן עד הבוקר.

Little lights still lit the hill; we were warm and awake. We would recieve a well-earned breakfast at dawn.

夜航船九点离港，我们在甲板上喝茶，看着岸上的灯一盏一盏地远去。
`;
