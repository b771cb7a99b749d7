import { keySet } from "./keys.ts";

/** Posts that one person holds at a time. */
const POSTS = `owner lead manager maintainer ceo cto cfo head director oncall assignee reviewer approver contact pm captain
  landlord teacher dentist doctor therapist accountant coach mentor supervisor advisor wife husband girlfriend boyfriend partner
  владелец тимлид техлид руководитель начальник менеджер директор дежурный ответственный ревьюер врач стоматолог тренер`;

export const POST = keySet(POSTS);

/** Attributes that have one value at a time. */
export const ATTRIBUTE = keySet(`${POSTS} name surname nickname username handle title role position job employer company
  address city town hometown country location office headquarters hq home timezone locale language currency
  email phone number id ip port host hostname domain url endpoint path directory file bucket region zone cluster namespace
  branch version tag image prefix format encoding license level mode theme font colour style size length width height weight
  age price cost rent salary budget rate fee limit quota threshold timeout ttl interval retention period frequency schedule
  count target goal deadline date day time birthday anniversary release launch status state priority plan tier
  database engine cache queue broker backend frontend framework runtime compiler bundler linter formatter runner orm
  editor ide shell terminal browser os laptop computer car bank carrier provider vendor registry ci cdn proxy tracker
  model algorithm strategy method policy channel room desk floor venue codename password pin code gym school major dose team point
  имя ник фамилия должность работа работодатель адрес город страна офис пояс язык валюта почта телефон номер порт хост
  домен путь каталог папка файл бакет регион ветка версия образ формат кодировка лицензия уровень режим тема шрифт цвет
  размер вес рост возраст цена стоимость аренда зарплата бюджет ставка лимит порог таймаут интервал срок дедлайн дата время
  релиз запуск статус приоритет тариф фреймворк линтер редактор браузер ноутбук машина банк оператор провайдер модель
  канал кабинет этаж пароль код школа брокер хостинг трекер`);

/** Words that make any noun an attribute with one value: "favourite band", "default region". */
export const SINGLES_OUT = keySet(`favourite default primary main current preferred official next
  любимый основной главный текущий умолчанию дефолтный следующий`);

/** Headings under which entries pile up. */
export const COLLECTION =
  keySet(`hobby interest friend colleague coworker neighbour child son daughter brother sister pet
  allergy skill todo task idea note tip bug issue error problem risk lesson fact rule decision reminder example option
  feature dependency requirement member customer client holiday
  хобби увлечение друг подруга коллега сосед сын дочь брат сестра аллергия навык задача идея заметка баг ошибка проблема правило`);

/** Things that happen many times, so that another date is usually another one of them. */
export const OCCASION =
  keySet(`meeting call appointment interview lunch dinner flight train trip visit lesson class session
  incident outage exam party concert vacation workout
  встреча созвон звонок прием собеседование обед ужин рейс поезд поездка урок занятие тренировка инцидент экзамен отпуск`);

/** Nouns whose number says which one is meant. */
export const NUMBERED =
  keySet(`ticket issue bug pr mr task story case order invoice incident step phase chapter page line item
  request rfc adr commit migration shard question заявка тикет задача баг заказ счет инцидент шаг этап глава страница строка миграция`);

/** What "we" can stand for. */
export const OURSELVES = keySet(
  "this project team repository codebase application company проект команда приложение компания",
);

/** Parts of any project, which "we switched from X to Y" can be about. */
export const PROJECT_PART = keySet(
  "test ci build deploy log code package site api pipeline documentation style тесты сборка логи код сайт",
);

/** Nouns that one wording has and another leaves out: "the staging server", "on port 80". */
export const OMISSIBLE = new Set([
  ...OURSELVES,
  ...keySet(`server service environment instance job version number port value setting time date day address branch mode theme
    directory meeting tool library framework package about around code flag feature current
    сервер сервис окружение версия номер порт значение время дата адрес ветка папка лет год текущий`),
]);
