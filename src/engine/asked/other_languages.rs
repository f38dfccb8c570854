//! Requests and prohibitions in languages other than English.
//!
//! A request needs a known verb, so a prohibition in a language that is missing here is no request either.

use super::{Sentence, Topic, Wish, lower_case_words};

/// Each list holds words between spaces. `*` stands for the rest of a word, or of a text written without spaces.
const DOCS: &str = "*docstring* *jsdoc* *javadoc* *rustdoc* *godoc* doku* documenta documente documentaci* documentaç* documentazion* \
    документ* докстринг* *文档* *文檔* *ドキュメント* *문서* *독스트링*";
const COMMENTS: &str = "*kommentar* kommentier* commentair* commente commenter commentez comentari* comentári* comenta comente \
    commenti commento commenta commentaar opmerkingen komentar* коммент* прокоммент* комент* yorum* thích \
    *注释* *注釋* *註解* *註釋* *注解* *コメント* *주석*";
const ADDING: &str = "füg* hinzu* ergänz* schreib* kommentiere dokumentiere documenta documente mit ajout* écri* ecri* mets mettez avec \
    commente commenter commentez añad* agreg* escrib* pon incluy* incluir con comenta comente adicion* escrev* inclua coloque \
    aggiung* scriv* inserisci commenta voeg* schrijf* dodaj* napisz* přidej* lägg* skriv* tilføj* добав* напиш* \
    прокоммент* задокумент* дода* ekle ekleyin ekler yaz yazın thêm tambah* \
    *注释一下* *加* *写* *寫* *补* *補* *書* *付け* *つけ* *入れ* *추가* *달아* *작성* *넣어*";
const REFUSING: &str = "kein* nicht nie ohne weniger entfern* lösch* vermeid* weg* verzicht* verbot* interdi* prohib* proib* vietat* niente запрещ* pas sans jamais aucun* supprim* enlèv* \
    évit* moins arrêt* no sin nunca quita* elimin* borra* evit* menos deja não nao sem remov* pare non senza mai \
    rimuov* meno smett* geen niet zonder verwijder* bez usuń* ne inga inte utan ikke ingen uden не без нет никаких \
    удал* убер* меньше хватит перестан* ekleme* yazma* không đừng jangan tanpa tidak hapus \
    *不要* *不用* *不需* *不必* *不加* *不写* *不寫* *不添* *不得* *不许* *不准* *不能* *别加* *别写* *别添* *别再* *别给* \
    *別加* *別寫* *勿* *禁止* *无需* *無需* *无须* *没必要* *删* *刪* *去掉* *移除* *少* *避免* *停止* \
    *ない* *なく* *なし* *無し* *ずに* *るな* *くな* *ません* *削除* *消し* *やめ* *控え* \
    *마세요* *마라* *마십* 마 *지마* *말고* *말아* *말것* *없* *않* *금지* *제거* *삭제*";
/// These speak of the comments that are there already.
const EXISTING: &str = "behalt* beibehalt* bestehend* conserv* garde* existant* mantén* manten* mantieni сохран* \
    *保留* *根据* *按照* *参考* *通り* *従* *残し* *유지* *대로*";
const REMOVING: &str = "entfern* lösch* supprim* enlèv* quita* elimin* borra* remov* rimuov* verwijder* usuń* удал* \
    убер* hapus *删* *刪* *去掉* *移除* *削除* *消し* *제거* *삭제*";
/// "Do not forget the comments" asks for them.
const FORGETTING: &str = "vergiss vergess* oubli* olvid* esqueç* dimentic* vergeet zapomnij забуд* *忘* *잊*";
/// Too short to show that a sentence is not English.
const ALSO_ENGLISH: &[&str] = &["con", "mit", "pon"];

/// Empty when the sentence is English, or says nothing of comments.
pub fn wishes(sentence: &Sentence) -> Vec<Wish> {
    let mut wishes = Vec::new();
    for clause in clauses(sentence) {
        let holds = |list: &str| clause.iter().any(|word| matches_any(word, list));
        let is_foreign = holds(COMMENTS)
            || clause.iter().any(|word| word.contains(|c: char| c.is_alphabetic() && c > 'ɏ'))
            || clause.iter().any(|word| !ALSO_ENGLISH.contains(&word.as_str()) && matches_any(word, ADDING));
        if !is_foreign {
            continue;
        }
        let topic = match (holds(DOCS), holds(COMMENTS)) {
            (true, _) => Topic::Docs,
            (false, true) => Topic::Comments,
            (false, false) => continue,
        };
        if holds(EXISTING) {
            continue;
        }
        if holds(REFUSING) && !holds(FORGETTING) {
            wishes.push(Wish::Against(topic));
        } else if holds(ADDING) || holds(FORGETTING) {
            wishes.push(Wish::For(topic));
        }
    }
    wishes
}

/// Whether it has a verb of removal, and no word that forbids.
pub fn orders_removal(sentence: &Sentence) -> bool {
    let words = lower_case_words(sentence);
    let forbidding = REFUSING.split(' ').filter(|pattern| !REMOVING.split(' ').any(|verb| verb == *pattern));
    let forbidding = forbidding.collect::<Vec<_>>().join(" ");
    words.iter().any(|word| matches_any(word, REMOVING)) && !words.iter().any(|word| matches_any(word, &forbidding))
}

fn clauses(sentence: &Sentence) -> Vec<Vec<String>> {
    let mut text = String::new();
    for (word, lower_case) in sentence.words.iter().zip(lower_case_words(sentence)) {
        text.push_str(&lower_case);
        text.push(if word.ends_clause { '，' } else { ' ' });
    }
    let words = |clause: &str| clause.split([' ', '\'']).map(str::to_owned).collect();
    text.split(['，', '。', '、', '；', '！', '？']).map(words).collect()
}

fn matches_any(word: &str, list: &str) -> bool {
    list.split(' ').any(|pattern| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(_), _) => word.contains(pattern.trim_matches('*')),
        (None, Some(start)) => word.starts_with(start),
        (None, None) => word == pattern,
    })
}
